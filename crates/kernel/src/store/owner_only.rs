//! Closes the data folder, and with it the secrets, to the machine's other users.

use std::io;
use std::path::Path;

#[cfg(unix)]
pub(super) fn restrict(dir: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(dir, std::fs::Permissions::from_mode(0o700))
}

/// Replaces the inherited access list by one for this user and the system, which all files inside inherit.
#[cfg(windows)]
pub(super) fn restrict(dir: &Path) -> io::Result<()> {
    admit(dir, &[&windows_permissions::utilities::current_process_sid()?.to_string(), SYSTEM])
}

#[cfg(windows)]
const SYSTEM: &str = "S-1-5-18";

#[cfg(windows)]
fn admit(dir: &Path, accounts: &[&str]) -> io::Result<()> {
    use windows_permissions::constants::{SeObjectType, SecurityInformation};
    use windows_permissions::{LocalBox, SecurityDescriptor, wrappers};

    let entries: String = accounts.iter().map(|account| format!("(A;OICI;FA;;;{account})")).collect();
    let descriptor: LocalBox<SecurityDescriptor> = format!("D:P{entries}").parse()?;
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    wrappers::SetNamedSecurityInfo(dir, SeObjectType::SE_FILE_OBJECT, parts, None, None, descriptor.dacl(), None)
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    use crate::prelude::*;

    fn made_by_hand() -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("dsh/toolroom/memories")).unwrap();
        root
    }

    /// Returns the data folder.
    fn use_once(root: &Path) -> PathBuf {
        let home = Home::new([("DSH_HOME".into(), root.join("dsh").display().to_string())].into()).unwrap();
        let room = Toolroom::new(home, |_, text| text.into());
        room.store_refusal().unwrap();
        room.home.data.clone()
    }

    #[cfg(unix)]
    #[test]
    fn a_data_folder_made_by_hand_is_closed_to_others_at_first_use() {
        let root = made_by_hand();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&use_once(root.path()).metadata().unwrap()) & 0o777, 0o700);
    }

    /// Who but the user and the system may enter the data folder after its first use, if `shared` was open to all.
    #[cfg(windows)]
    fn others_admitted(shared: &str) -> Vec<String> {
        use windows_permissions::constants::{SeObjectType, SecurityInformation};
        use windows_permissions::{utilities, wrappers};
        const EVERYONE: &str = "S-1-1-0";

        let (root, user) = (made_by_hand(), utilities::current_process_sid().unwrap().to_string());

        super::restrict(&root.path().join("dsh")).unwrap();
        super::admit(&root.path().join(shared), &[&user, EVERYONE]).unwrap();

        let (data, kind) = (&use_once(root.path()), SeObjectType::SE_FILE_OBJECT);
        let found = wrappers::GetNamedSecurityInfo(data, kind, SecurityInformation::Dacl).unwrap();
        let list = found.dacl().unwrap();
        let admitted: Vec<_> = (0..list.len()).map(|at| list.get_ace(at).unwrap().sid().unwrap().to_string()).collect();
        assert!(admitted.contains(&user), "{admitted:?}");
        admitted.into_iter().filter(|account| *account != user && account != super::SYSTEM).collect()
    }

    #[cfg(windows)]
    #[test]
    fn a_data_folder_made_by_hand_is_closed_to_others_at_first_use() {
        assert_eq!(others_admitted("dsh/toolroom"), [""; 0]);
    }

    #[cfg(windows)]
    #[test]
    fn the_data_folder_inherits_no_access() {
        assert_eq!(others_admitted("dsh"), [""; 0]);
    }
}
