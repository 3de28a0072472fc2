//! Which catalogues there are. The usual ones have a record only once they are switched off.

use base::archive::Remote;

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "CatalogFormat")]
pub enum Format {
    McpRegistry,
    Modelscope,
    SkillsSh,
    #[serde(alias = "marketplace")]
    ClaudeMarketplace,
}

const USUAL: [(&str, Format); 4] = [
    ("https://registry.modelcontextprotocol.io", Format::McpRegistry),
    ("https://modelscope.cn", Format::Modelscope),
    ("https://skills.sh", Format::SkillsSh),
    ("https://github.com/anthropics/claude-plugins-official", Format::ClaudeMarketplace),
];

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CatalogSource")]
pub struct Source {
    pub url: String,
    pub format: Format,
    pub is_on: bool,
    /// The user added it.
    is_custom: bool,
}

impl Record for Source {
    const KIND: &str = "catalog-source";
}

impl Source {
    /// Starts the ids of its entries.
    pub fn tag(&self) -> String {
        base::text::digest(&self.url)[..8].to_owned()
    }
}

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("catalogSource.list", "Lists the catalogues.", |view, paging: Paging| paging.cut(all(view)?)),
        Op::write("catalogSource.add", "Adds a registry or a marketplace. Nothing is fetched yet.", add).confirms(),
        Op::write("catalogSource.switch", "Switches a catalogue on or off.", switch).confirms(),
        Op::write("catalogSource.remove", "Removes a catalogue that was added. What came from it stays.", remove),
    ]
}

pub fn all(view: &View) -> Result<Vec<Source>> {
    let mut stored = BTreeMap::from_iter(view.all::<Source>()?);
    let usual = USUAL.map(|(url, format)| {
        stored.remove(url).unwrap_or(Source { url: url.into(), format, is_on: true, is_custom: false })
    });
    Ok(stored.into_values().chain(usual).collect())
}

/// People paste the address of the API as often as that of the site.
pub fn tidied(url: &str) -> &str {
    let endings = ["/v0.1/servers", "/v0/servers", "/v0.1"];
    endings.iter().fold(url.trim().trim_end_matches('/'), |url, ending| url.strip_suffix(ending).unwrap_or(url))
}

pub fn require(view: &View, url: &str) -> Result<Source> {
    all(view)?.into_iter().find(|source| source.url == tidied(url)).ok_or_else(|| {
        error!(CatalogMissing, "{url} is not a catalogue here. Add it first.", "{url} 不是已添加的目录，请先添加。")
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct CatalogSourceAdd {
    url: String,
    format: Format,
}

fn add(tx: &mut Tx, CatalogSourceAdd { url, format }: CatalogSourceAdd) -> Result<Receipt> {
    let url = tidied(&url).to_owned();
    let is_plain = |it: url::Url| {
        it.scheme().starts_with("http") && it.username().is_empty() && it.password().is_none() && it.query().is_none()
    };
    if format == Format::ClaudeMarketplace {
        Remote::parse(&url)?;
    } else if !url::Url::parse(&url).is_ok_and(is_plain) {
        fail!(
            ArgsInvalid,
            "Give an http:// or https:// address without a login or a query.",
            "请填写不含账号和查询参数的 http:// 或 https:// 地址。"
        );
    }
    let is_custom = USUAL.iter().all(|(usual, _)| *usual != url);
    tx.put(&url, &Source { url: url.clone(), format, is_on: true, is_custom })?;
    Ok(tx.receipt(text!("Added the catalogue {url}", "已添加目录 {url}")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct CatalogSourceSwitch {
    url: String,
    on: bool,
}

fn switch(tx: &mut Tx, CatalogSourceSwitch { url, on }: CatalogSourceSwitch) -> Result<Receipt> {
    let source = Source { is_on: on, ..require(tx, &url)? };
    tx.put(&source.url, &source)?;
    Ok(tx.receipt(if on { text!("{url}: on", "{url}：开启") } else { text!("{url}: off", "{url}：关闭") }))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct CatalogSourceRemove {
    url: String,
}

fn remove(tx: &mut Tx, CatalogSourceRemove { url }: CatalogSourceRemove) -> Result<Receipt> {
    let source = require(tx, &url)?;
    if !source.is_custom {
        fail!(ArgsInvalid, "{url} comes with Toolroom. Switch it off instead.", "{url} 是内置目录，请改为将其关闭。");
    }
    tx.delete::<Source>(&source.url)?;
    Ok(tx.receipt(text!("Removed the catalogue {url}", "已移除目录 {url}")))
}
