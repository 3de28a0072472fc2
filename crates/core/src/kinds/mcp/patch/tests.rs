use proptest::prelude::*;
use serde_json::{Value, json};

use super::splice::rewrite;
use super::yaml;

fn value(text: &str) -> Value {
    yaml::parse(text).unwrap().map_or(Value::Null, |root| root.value())
}

#[track_caller]
fn edited(text: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut target = value(text);
    edit(&mut target);
    rewrite(text, &target).expect(text)
}

#[test]
fn scalars_mean_what_they_mean_to_the_host() {
    let text = "[no, 'true', True, 0x10, 1.5, ~, !!str 5, !!js a + 1, 1_0, .inf, 会话]";
    assert_eq!(
        value(text),
        json!(["no", "true", true, 16, 1.5, null, "5", {"__jsExpr": "a + 1"}, "1_0", ".inf", "会话"])
    );
}

#[test]
fn what_the_host_would_refuse_is_refused_with_its_line() {
    let bomb: String = (1..12).map(|n| format!("- &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    for (text, line) in
        [("- a: 1\n  a: 2", 2), ("- 1\n- !odd x", 2), ("[]\n---\n[]", 3), (&format!("- &a0 x\n{bomb}"), 7)]
    {
        assert_eq!(yaml::parse(text).err().map(|error| error.line), Some(line), "{text}");
    }
}

#[test]
fn an_empty_list_and_an_empty_file_take_a_first_row() {
    let add = |list: &mut Value| *list = json!([{"id": "a", "args": ["x"]}]);
    let row = "- id: \"a\"\n  args:\n    - \"x\"\n";
    for (text, head) in [("# c\n[]\n", "# c\n"), ("# c", "# c\n"), ("", "")] {
        assert_eq!(edited(text, add), format!("{head}{row}"));
    }
    assert_eq!(edited(&format!("# c\n{row}# d\n"), |list| *list = json!([])), "# c\n[]\n# d\n");
}

#[test]
fn an_edit_of_an_anchored_value_leaves_its_other_users_as_they_were() {
    let text = "- env: &shared\n    A: 1\n- env: *shared # same\n  id: 2\n";
    assert_eq!(
        edited(text, |rows| rows[0]["env"]["A"] = 2.into()),
        "- env: &shared\n    A: 2\n- env: {A: 1} # same\n  id: 2\n"
    );
    assert_eq!(edited(text, |rows| drop(rows.as_array_mut().unwrap().remove(0))), "- env: {A: 1} # same\n  id: 2\n");
}

const HARD: &str = "# 头\n---\n- insert: # c\n  - {id: a, args: [x, 'y' , ], e: {}} # d\n  -   id: &n b\n      js: !!js >-\n        a +\n        b\n\n      # e\n      none:\n      list:\n      - - 1\n      - *n\n      text: \"two\n        lines\"\n- &row\n  k: [\n    1, # f\n    2\n  ]\n- *row";

fn pointers(value: &Value, at: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(map) if yaml::expression(value).is_none() => {
            map.iter().map(|(key, item)| (key.clone(), item)).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(step, child)| pointers(child, format!("{at}/{step}"))).chain([at.clone()]).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    /// Judged by a second parser, which sees a `!!js` value as its source.
    #[test]
    fn any_edit_anywhere_gives_the_intended_value(place: prop::sample::Index, action in 0..3, word in "(?s).{0,6}", crlf: bool) {
        let text = if crlf { HARD.replace('\n', "\r\n") } else { HARD.to_owned() };
        let mut target = value(&text);
        let pointer = place.get(&pointers(&target, String::new())).clone();
        match (action, target.pointer_mut(&pointer).unwrap()) {
            (0, Value::Array(items)) => items.push(json!({"new": [word]})),
            (0, node) if node.is_object() && yaml::expression(node).is_none() => node[format!("k{word}")] = json!([word]),
            (1, Value::Array(items)) => drop(items.remove(word.len() % items.len())),
            (1, Value::Object(map)) if map.len() > 1 => drop(map.shift_remove(&map.keys().nth(word.len() % map.len()).unwrap().clone())),
            (_, node) => *node = if pointer.is_empty() { json!([]) } else { word.into() },
        }
        let new = rewrite(&text, &target).unwrap();
        let plain = target.to_string().replace(r#"{"__jsExpr":"a + b"}"#, r#""a + b""#);
        prop_assert_eq!(serde_yaml::from_str::<Value>(&new).unwrap(), serde_json::from_str::<Value>(&plain).unwrap(), "{}", new);
        prop_assert!(new.starts_with("# 头") && new.matches('\r').count() == if crlf { new.matches('\n').count() } else { 0 }, "{}", new);
    }
}
