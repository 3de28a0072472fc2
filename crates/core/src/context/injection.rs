//! Which domains may put text into conversations.

use kernel::audience::Injection;

use crate::prelude::*;

pub const DOMAINS: [&str; 7] = ["scene", "memory", "mcp", "skills", "subagents", "prompt", "cli"];

pub fn set(tx: &mut Tx, domain: &str, on: bool) -> Result<()> {
    if !DOMAINS.contains(&domain) {
        let all = DOMAINS.join(", ");
        fail!(ArgsInvalid, "\"{domain}\" is not one of {all}.", "“{domain}”不在 {all} 之中。");
    }
    let mut injection = Injection::load(tx)?;
    injection.off.retain(|off| off != domain);
    injection.off.extend((!on).then(|| domain.to_owned()));
    tx.put("", &injection)
}

pub fn force(tx: &mut Tx, forced: bool) -> Result<()> {
    tx.put("", &Injection { forced, ..Injection::load(tx)? })
}

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("injection.get", "Tells which domains put text into conversations.", get),
        Op::write("injection.set", "Switches the text of the given domains on or off.", change),
        Op::task("injection.preset", "Takes the definition of one of the host's agent presets.", learn).internal(),
    ]
}

#[derive(Serialize, TS)]
struct InjectionInfo {
    domains: BTreeMap<String, bool>,
    forced: bool,
}

fn get(view: &View, _: NoArgs) -> Result<InjectionInfo> {
    let Injection { off, forced } = Injection::load(view)?;
    Ok(InjectionInfo { domains: DOMAINS.map(|domain| (domain.to_owned(), !off.contains(domain))).into(), forced })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct InjectionChange {
    domains: Option<BTreeMap<String, bool>>,
    /// Inject even under an agent preset such as `minimal`.
    forced: Option<bool>,
}

fn change(tx: &mut Tx, InjectionChange { domains, forced }: InjectionChange) -> Result<Receipt> {
    for (domain, on) in domains.unwrap_or_default() {
        set(tx, &domain, on)?;
    }
    if let Some(forced) = forced {
        force(tx, forced)?;
    }
    Ok(tx.receipt(text!("Changed what the model is told", "已更改告知模型的内容")))
}

#[derive(Deserialize, TS)]
struct AgentPresetFile {
    id: String,
    yaml: String,
}

fn learn(call: &Call, AgentPresetFile { id, yaml }: AgentPresetFile) -> Result<()> {
    let Ok(rows) = serde_yaml::from_str(&yaml) else { return Ok(()) };
    kernel::audience::note_preset(call.room, id, has_closed_persona(&rows));
    Ok(())
}

/// A preset suppresses context when its persona row claims to be the whole prompt, or turns the host's context off.
fn has_closed_persona(node: &serde_yaml::Value) -> bool {
    use serde_yaml::Value::{Mapping, Sequence};
    match node {
        Sequence(items) => items.iter().any(has_closed_persona),
        Mapping(_) if node["name"].as_str() == Some("@deepseek-ai/dsh-persona") => {
            node["config"]["complete"] == true || node["config"]["includeRuntimeContext"] == false
        }
        Mapping(fields) => fields.values().any(has_closed_persona),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{DOMAINS, Injection};
    use crate::testing::TestRoom;
    use kernel::room::{Actor, Caller};

    fn muted_under(t: &TestRoom, preset: &str) -> Vec<&'static str> {
        let injection = t.room.read(&Caller::new(Actor::Shim), Injection::load).unwrap();
        DOMAINS.into_iter().filter(|domain| !injection.admits(&t.room, Some(preset), domain)).collect()
    }

    #[test]
    fn a_suppressing_preset_mutes_every_domain_unless_forced() {
        let t = TestRoom::new();
        t.ok("injection.set", json!({"domains": {"memory": false}}));
        let persona = |config| {
            format!("- {{name: x, disabled: !!js a}}\n- {{name: '@deepseek-ai/dsh-persona', config: {config}}}")
        };
        t.shim("injection.preset", json!({"id": "bare", "yaml": persona("{complete: true}")}));
        t.shim("injection.preset", json!({"id": "mine", "yaml": persona("{text: hi}")}));
        assert_eq!(muted_under(&t, "mine"), ["memory"]);
        assert_eq!(muted_under(&t, "bare"), DOMAINS);
        assert_eq!(muted_under(&t, "minimal"), DOMAINS);
        t.ok("injection.set", json!({"forced": true}));
        assert_eq!(muted_under(&t, "minimal"), ["memory"]);
    }

    #[test]
    fn an_unknown_domain_changes_nothing() {
        let t = TestRoom::new();
        assert_eq!(t.err("injection.set", json!({"domains": {"cli": false, "skill": false}})).code, "args.invalid");
        assert!(muted_under(&t, "standard").is_empty());
    }
}
