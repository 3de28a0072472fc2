use proptest::prelude::*;

use super::*;
use crate::kinds::skill::header::{body_of, is_kebab};
use crate::kinds::skill::{describe, host_name, repaired};

#[test]
fn the_cases_give_their_expected_results() {
    let (folder, expected) = fixtures("skills");
    let mut repaired = Vec::new();
    for (case, wanted) in &expected {
        let header = describe(&std::fs::read(folder.join(case).join("SKILL.md")).unwrap(), case);
        assert_eq!(json!({"name": header.declared, "description": header.description}), *wanted, "{case}");
        assert_eq!(header.model_invocable, case != "bracket-argument-hint", "{case}");
        repaired.extend((!header.repairs.is_empty()).then_some(header.name));
    }
    assert_eq!(repaired, ["bracket-argument-hint", "recipe-scaler", "no-frontmatter", "unquoted-colon"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_typed() {
    let clean = "---\nname: weekly\ndescription: 整理每周的工作记录，并写成周报。\n---\n先按日期排序。\n";
    let crlf = clean.replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let host_reads = [clean.to_owned(), format!("\u{feff}{crlf}")].map(|text| (text.into_bytes(), false));
    let host_drops = [
        utf16,
        encoding_rs::GBK.encode(&crlf).0.into_owned(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('\n', " \n").into_bytes(),
        format!("\n\n{clean}").into_bytes(),
        clean.replace(": ", "：").into_bytes(),
        clean.replace(": ", ":").into_bytes(),
        clean.replace("name:", "name: other\nname:").into_bytes(),
    ];
    for (bytes, is_repaired) in host_reads.into_iter().chain(host_drops.map(|bytes| (bytes, true))) {
        let (header, shown) = (describe(&bytes, "folder"), String::from_utf8_lossy(&bytes));
        assert_eq!((&*header.name, &*header.description), ("weekly", "整理每周的工作记录，并写成周报。"), "{shown:?}");
        assert_eq!(
            (body_of(&bytes).as_str(), !header.repairs.is_empty()),
            ("先按日期排序。", is_repaired),
            "{shown:?}"
        );
    }
}

#[test]
fn every_other_reason_for_which_the_host_drops_a_file_is_repaired() {
    for (header, name, for_model, for_user) in [
        ("name: 2048\ndescription: x", "2048", true, true),
        ("description: x", "folder", true, true),
        ("name: a\ndescription: [x]", "a", true, true),
        ("name: my_Skill\ndescription: x", "my-skill", true, true),
        ("name: a\ndescription: x\nuserInvocable: false", "a", true, false),
        ("name: a\ndescription: x\nmodelInvocable: no", "a", false, true),
        ("name: a\ndescription: x\nuser-invocable: maybe", "a", true, true),
    ] {
        let read = describe(format!("---\n{header}\n---\nBody").as_bytes(), "folder");
        assert_eq!((&*read.name, read.model_invocable, read.user_invocable), (name, for_model, for_user), "{header}");
        assert_eq!(read.repairs.len(), 1, "{header}");
    }
}

#[test]
fn a_chinese_name_stays_in_what_the_model_reads() {
    let header = describe(markdown("工作周报", "Notes").as_bytes(), "工作周报");
    assert_eq!((&*header.name, &*header.served_description()), ("gong-zuo-zhou-bao", "工作周报: Notes"));
    assert_eq!(describe(markdown("茶叶笔记", "Notes").as_bytes(), "tea").name, "tea");
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn the_short_cut_agrees_with_yaml(yaml in "((name|description|x-y|null): (true|inf|[a茶][a-c :#'\"\\[{&*!|>%,\t\u{a0}\u{85}-]{0,6})\n){1,3}") {
        if let Some(fields) = base::text::frontmatter::plain_fields(&yaml) {
            prop_assert_eq!(fields, serde_yaml::from_str::<serde_json::Map<_, _>>(&yaml).unwrap());
        }
    }

    #[test]
    fn the_host_accepts_whatever_is_served(text in "(---\n|name: |description:|\r|：|\\PC{0,8}){0,9}", folder in "\\PC{1,80}") {
        let header = describe(text.as_bytes(), &folder);
        prop_assert!(is_kebab(&header.name) && !header.description.is_empty());
        let mended = describe(&repaired(text.as_bytes(), &folder), "other");
        prop_assert_eq!((&mended.name, mended.repairs), (&header.name, vec![]));
        prop_assert_eq!(host_name(&header.name), header.name);
    }
}
