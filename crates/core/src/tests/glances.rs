use kernel::store::Glance;

use crate::testing::TestRoom;

#[test]
fn any_edit_addition_rename_or_removal_ends_a_glance() {
    let changes: [fn(&TestRoom); 6] = [
        |t| drop(t.write("notes/deep/a.md", "two")),
        |t| drop(t.write_settled("notes/deep/a.md", "two")),
        |t| drop(t.write_settled("notes/b.md", "")),
        |t| drop(t.write_settled("absent/c.md", "")),
        |t| std::fs::rename(t.path("notes/deep"), t.path("notes/moved")).unwrap(),
        |t| std::fs::remove_file(t.path("notes/deep/a.md")).unwrap(),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let t = TestRoom::new();
        t.write_settled("notes/deep/a.md", "one");
        let glance = Glance::take(vec![t.path("notes"), t.path("absent")]).unwrap();
        t.write("elsewhere/a.md", "");
        assert!(glance.still_holds());
        change(&t);
        assert!(!glance.still_holds(), "change {index}");
    }
}

#[test]
fn fresh_or_many_files_are_not_glanced_at() {
    let t = TestRoom::new();
    t.write("fresh/a.md", "");
    assert!(Glance::take(vec![t.path("fresh")]).is_none());
    (0..128).for_each(|n| drop(t.write_settled(&format!("many/{n}.md"), "")));
    assert!(Glance::take(vec![t.path("many")]).is_none());
}

#[test]
fn a_glance_sees_through_a_link_and_gives_up_on_a_loop() {
    let t = TestRoom::new();
    t.write_settled("elsewhere/a.md", "one");
    t.link_folder("elsewhere", "notes/linked");
    let glance = Glance::take(vec![t.path("notes")]).unwrap();
    t.write_settled("elsewhere/a.md", "two");
    assert!(!glance.still_holds());
    t.link_folder("notes", "elsewhere/back");
    assert!(Glance::take(vec![t.path("notes")]).is_none());
}
