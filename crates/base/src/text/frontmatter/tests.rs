use super::*;

#[test]
fn a_broken_description_loses_no_other_key() {
    let text = "---\ndescription: Use when: asked\ntools: [a, b]\n---\nBody";
    let document = Document::parse(text, &["description", "tools"]);
    assert_eq!(document.description(), "Use when: asked");
    assert_eq!(document.fields["tools"], serde_json::json!(["a", "b"]));
    assert!(document.yaml_error.is_some());
}

#[test]
fn an_edit_of_a_header_that_stays_broken_reads_back_as_given() {
    let edited = edit("---\ndescription: old\nother: a: b\n---\n", &[], &[("description", Some("a: b".into()))], None);
    assert_eq!(Document::parse(&edited, &["description"]).fields["description"], "a: b");
}

#[test]
fn an_edit_keeps_comments_and_unknown_keys() {
    let text = "---\ndescription: >\n  old\n# why\nowner:\n  team: ops\n---\nBody";
    let edited = edit(text, &[], &[("description", Some("a: b".into()))], None);
    assert_eq!(edited, "---\ndescription: \"a: b\"\n# why\nowner:\n  team: ops\n---\nBody");
}

#[test]
fn an_edit_knows_keys_however_they_are_spelled() {
    for other in ["see also: x", "\"owner\": x", "2fa: x", "owner : x"] {
        for key in ["description", "'description'", "description "] {
            let edited =
                edit(&format!("---\n{key}: old\n{other}\n---\n"), &[], &[("description", Some(1.into()))], None);
            assert_eq!(edited, format!("---\ndescription: 1\n{other}\n---\n"));
        }
    }
}

#[test]
fn an_edit_keeps_every_other_value_where_lines_and_keys_do_not_match() {
    for (header, key, value) in [
        ("description:de: alt\n", "description:de", "alt"),
        ("description: &same old\nsummary: *same\n", "summary", "old"),
        ("note: \"one\ndescription: two\"\n", "note", "one description: two"),
        ("{description: old,\nowner: ops}\n", "owner", "ops"),
    ] {
        let edited = edit(&format!("---\n# why\n{header}---\nBody"), &[], &[("description", Some("new".into()))], None);
        let Document { fields, body, .. } = Document::parse(&edited, &[]);
        assert_eq!(Value::from(fields), serde_json::json!({"description": "new", key: value}), "{edited}");
        assert!(edited.starts_with("---\n# why\n") && body == "Body", "{edited}");
    }
}

#[test]
fn a_broken_unknown_key_does_not_run_into_the_one_before_it() {
    let text = "---\nname: knots\ntriggers: use when: tying\ndescription: Use when: asked\nExample: a\n---\n";
    let document = Document::parse(text, &["name", "description"]);
    assert_eq!(document.fields["name"], "knots");
    assert_eq!(document.description(), "Use when: asked\nExample: a");
}

#[test]
fn a_body_is_never_taken_for_a_header() {
    for body in ["---\nkey: value\n---\nrest", "---\nJust prose\n---\nrest", "plain"] {
        assert_eq!(Document::parse(&edit("", &[], &[], Some(body)), &[]).body, body);
    }
}

#[test]
fn an_edit_replaces_every_spelling_of_its_key() {
    let text = "---\nname: tides\ndescription: Old\nDescription: Older\nlicense: MIT\n---\nBody";
    let edited = edit(text, &["name", "description"], &[("description", Some("New".into()))], None);
    assert_eq!(edited, "---\nname: tides\ndescription: \"New\"\nlicense: MIT\n---\nBody");
}
