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
    use windows_permissions::constants::{SeObjectType, SecurityInformation};
    use windows_permissions::{LocalBox, SecurityDescriptor, utilities, wrappers};

    let user = utilities::current_process_sid()?;
    let descriptor: LocalBox<SecurityDescriptor> = format!("D:P(A;OICI;FA;;;{user})(A;OICI;FA;;;SY)").parse()?;
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    wrappers::SetNamedSecurityInfo(dir, SeObjectType::SE_FILE_OBJECT, parts, None, None, descriptor.dacl(), None)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::TestRoom;

    #[test]
    fn a_data_folder_made_by_hand_is_closed_to_others_at_first_use() {
        let t = TestRoom::new();
        t.write("dsh/toolroom/memories/global/note.md", "text");
        t.ok("scene.list", json!({}));
        let data = &t.room.home.data;
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&data.metadata().unwrap()) & 0o777, 0o700);
        #[cfg(windows)]
        {
            use windows_permissions::constants::{SeObjectType, SecurityInformation};
            use windows_permissions::{utilities, wrappers};
            let found = wrappers::GetNamedSecurityInfo(data, SeObjectType::SE_FILE_OBJECT, SecurityInformation::Dacl);
            let (found, user) = (found.unwrap(), utilities::current_process_sid().unwrap().to_string());
            let list = found.dacl().unwrap();
            let admitted: Vec<_> =
                (0..list.len()).map(|at| list.get_ace(at).unwrap().sid().unwrap().to_string()).collect();
            assert!(
                admitted.contains(&user) && admitted.iter().all(|sid| *sid == user || sid == "S-1-5-18"),
                "{user}: {admitted:?}"
            );
        }
    }
}
