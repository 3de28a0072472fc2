//! The loaded plugins, by where they come from.

use super::live::{Entry, Loader, PluginState};
use super::profile::{self, Bundle};
use crate::host::tasks::DescribeLoader;
use crate::prelude::*;

const OURSELVES: &str = "dsh-toolroom";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
enum PluginOrigin {
    /// An installed package that brings its own rows.
    Bundle,
    /// A row that the user wrote.
    Patch,
    BuiltIn,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PluginRow {
    /// Its row's id or, for a bundle with no loaded row, the bundle's name.
    pub id: String,
    pub package: String,
    origin: PluginOrigin,
    pub bundle: Option<String>,
    version: Option<String>,
    pub description: String,
    pub state: PluginState,
    /// Why it cannot be switched here, if it cannot.
    pub read_only: Option<Text>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PluginList {
    pub query: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PluginPage {
    #[serde(flatten)]
    pub page: Page<PluginRow>,
    has_manager: bool,
}

pub fn list(call: &Call, PluginList { query, paging }: PluginList) -> Result<PluginPage> {
    let (loader, query) = (call.ask(DescribeLoader {})?, query.unwrap_or_default().trim().to_lowercase());
    let mut rows = rows(call, &loader)?;
    rows.retain(|row| {
        [&row.id, &row.package, &row.description].iter().any(|text| text.to_lowercase().contains(&query))
    });
    Ok(PluginPage { page: paging.cut(rows)?, has_manager: loader.has_manager })
}

pub fn rows(call: &Call, loader: &Loader) -> Result<Vec<PluginRow>> {
    let (bundles, written) = (profile::bundles(&loader.profile_dir)?, call.read(crate::kinds::mcp::patch::rows)?);
    let row = |entry: &Entry| {
        let is_written = written.iter().any(|row| row.id == entry.id);
        let bundle = bundles.iter().find(|bundle| !is_written && bundle.rows.contains(&entry.id));
        let is_hosts = entry.package.starts_with("@deepseek-ai/") || entry.package.starts_with("cordis:");
        let (origin, read_only) = match bundle {
            Some(_) => (PluginOrigin::Bundle, None),
            None if is_written => (PluginOrigin::Patch, None),
            None if is_hosts => (PluginOrigin::BuiltIn, Some(text!("It is part of DSH.", "它是 DSH 的一部分。"))),
            None => (
                PluginOrigin::Patch,
                Some(text!(
                    "It has no entry with an id in cordis.patch.yml.",
                    "它在 cordis.patch.yml 中没有带 id 的条目。"
                )),
            ),
        };
        PluginRow {
            id: entry.id.clone(),
            package: entry.package.clone(),
            origin,
            bundle: bundle.map(|bundle| bundle.name.clone()),
            version: bundle.and_then(|bundle| bundle.version.clone()),
            description: bundle.map(|bundle| bundle.description.clone()).unwrap_or_default(),
            state: entry.state,
            read_only: read_only.or_else(|| managed_elsewhere(&entry.package)),
        }
    };
    let mut rows: Vec<_> = loader.entries.iter().map(row).collect();
    for bundle in bundles {
        if rows.iter().all(|row| row.bundle.as_ref() != Some(&bundle.name)) {
            rows.push(without_rows(bundle, loader.has_manager));
        }
    }
    rows.sort_by(|a, b| (a.origin, &a.package).cmp(&(b.origin, &b.package)));
    Ok(rows)
}

fn managed_elsewhere(package: &str) -> Option<Text> {
    match package {
        OURSELVES => Some(text!(
            "To stop it, set \"enabled: false\" in its config.",
            "如需停用，请在其配置中设置“enabled: false”。"
        )),
        crate::kinds::mcp::CLIENT => {
            Some(text!("It is a server. Switch it on the MCP tab.", "这是一个服务器，请在“MCP”页开关。"))
        }
        _ => None,
    }
}

fn without_rows(Bundle { name, version, description, is_selected, rows }: Bundle, has_manager: bool) -> PluginRow {
    let (state, why) = match (is_selected, rows.is_empty()) {
        (false, _) => {
            (PluginState::Off, text!("It is not among the profile's bundles.", "它不在此配置的插件包列表中。"))
        }
        (true, true) => {
            (PluginState::Running, text!("It only changes the settings of other plugins.", "它只修改其他插件的设置。"))
        }
        (true, false) => (PluginState::NeedsRestart, text!("It starts when DSH is restarted.", "重启 DSH 后启动。")),
    };
    let (bundle, read_only) = (Some(name.clone()), (!has_manager).then_some(why));
    let (id, origin) = (name.clone(), PluginOrigin::Bundle);
    PluginRow { id, package: name, origin, bundle, version, description, state, read_only }
}
