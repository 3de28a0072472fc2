use proptest::prelude::*;
use serde_json::json;

use crate::kinds::persona::{Persona, parse_foreign};
use crate::testing::seeded;

#[test]
fn a_header_that_is_not_yaml_is_read_whole() {
    let persona = Persona::parse(include_str!("../../../../fixtures/personas/plain-header.md"));
    assert_eq!(persona.description, "Reviews a diff: bugs first, style last");
    assert_eq!(persona.output, "List findings by severity: high, medium, low\nName the file and line for each finding");
    assert_eq!((persona.catalog_depth, &persona.tools, &persona.problem), (2, &None, &None));
    assert_eq!(persona.tools_deny, ["write", "edit"]);
    assert_eq!(json!(persona.tools_by_preset), json!({"standard": {"allow": ["read", "grep"], "deny": []}}));
}

#[test]
fn a_permission_with_no_name_takes_all_servers_away() {
    assert_eq!(Persona::parse("---\npermission: {\"\": deny}\n---\nBody").tools_deny, ["mcp__*"]);
}

#[test]
fn a_file_with_no_header_is_all_body() {
    for text in ["# 校对\n只改错别字。", "---\nJust prose\n---\n# 校对"] {
        let persona = Persona::parse(text);
        assert_eq!((persona.body.as_str(), &persona.tools, &persona.problem), (text, &None, &None));
    }
    assert_eq!(Persona::parse("# 校对\n只改错别字。").summary(), "校对");
}

#[test]
fn an_allow_list_holds_however_it_is_typed() {
    for header in [
        "---\ntools: read, grep\n---",
        "---\nTools: read，grep\n---",
        "---\ntools：read、grep\n---",
        "---\ntools : [read, 'grep',]\n---",
        "---\ntools:read grep\n---",
        "---\ntools:\n- read\n- grep # search\n---",
        "---\ntools:\n\t- read\n\t- grep\n---",
        "---\n\"tools\": “read”, “grep”\n---",
        "\n\n---\n  description: a\n  tools: read, grep\n----  ",
        "---\ntools: read\ntools: grep\n---",
        "---\ndescription: Use when: asked\nuser: \"hi\"\ntools: read, grep\nodd: a: b\n---",
    ] {
        let persona = Persona::parse(&format!("{header}\nBody"));
        assert_eq!(json!([persona.tools, persona.body]), json!([["read", "grep"], "Body"]), "{header}");
    }
    assert_eq!(Persona::parse("---\ntools:\n---\n").tools, Some(vec![]));
    assert_eq!(Persona::parse("```markdown\n---\ntools: read\n---\nBody\n```\n").tools.unwrap(), ["read"]);
}

#[test]
fn a_description_keeps_its_punctuation_and_unfolds_as_yaml() {
    let read = |header: &str| Persona::parse(&format!("---\n{header}\nowner: me\n---\n")).description;
    assert_eq!(read("description: Fixes bug #12"), "Fixes bug #12");
    assert_eq!(read("description: >-\n  one\n  two"), "one two");
    assert_eq!(read("description: \"a: b\""), "a: b");
    let generated = "Use when: asked\n<example>\ncommentary: x\n</example>\nContext: y\nuser: \"z\"";
    assert_eq!(read(&format!("description: {generated}")), generated);
}

#[test]
fn limits_that_cannot_be_read_are_a_problem_and_not_an_absence() {
    for text in [
        "---\ntools: read\nYou review.",
        "---\ntoolsByPreset:\n  standard: only read\n---\n",
        "---\ntoolsByPreset:\n  standard:\n    permit: [read]\n---\n",
        "---\ncatalogDepth: deep\n---\n",
    ] {
        assert!(Persona::parse(text).problem.is_some(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_text_makes_a_reader_panic(
        parts in prop::collection::vec("---\n|tools|toolsByPreset|description|name|: |：|\n|  |\t|\u{3000}|\\[|\\(|\"|#|校|Read", 0..30),
    ) {
        let text = parts.concat();
        Persona::parse(&text);
        if let Ok(found) = parse_foreign("a.md", &text) {
            prop_assert!(base::text::name::check(&found.file_name).is_ok());
            prop_assert_eq!(found.tools.is_some(), found.mapped_tools.is_some());
        }
    }
}
