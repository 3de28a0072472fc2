//! The table describes itself. `index.d.ts` and the operation reference are generated from this.

use std::any::TypeId;

use ts_rs::{Config, TypeVisitor};

use super::table;
use crate::access::Clearance;
use crate::names::Control;
use crate::prelude::*;

#[derive(Serialize, TS)]
pub struct Signature {
    args: String,
    value: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct OpDescription {
    name: &'static str,
    doc: &'static str,
    writes: bool,
    needs_host: bool,
    confirms: bool,
    internal: bool,
    undo: Undo,
    /// What a caller must prove.
    clearance: Clearance,
    #[serde(flatten)]
    signature: Signature,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "lowercase")]
enum Undo {
    Journal,
    Never,
}

#[derive(Serialize, TS)]
pub struct TableDescription {
    ops: Vec<OpDescription>,
    /// What the core may ask of the shim.
    tasks: BTreeMap<&'static str, Signature>,
    /// The kinds whose items can be on demand.
    loadable: Vec<KindId>,
    /// The kinds whose uses are counted.
    counted: Vec<KindId>,
    /// Declarations by type name.
    types: BTreeMap<String, String>,
}

pub fn describe(_: &Call, _: NoArgs) -> Result<TableDescription> {
    let config = Config::new().with_large_int("number");
    let mut types = Types { config, seen: HashSet::new(), declarations: BTreeMap::new() };
    types.visit::<Caller>();
    types.visit::<Error>();
    types.visit::<Decision>();
    let tasks = table().tasks.iter().map(|(name, signature)| (*name, signature(&mut types))).collect();
    let ops = table().ops.values().map(|op| OpDescription {
        name: op.name,
        doc: op.doc,
        writes: op.writes,
        needs_host: op.needs_host,
        confirms: op.confirms,
        internal: op.internal,
        undo: if op.can_be_undone { Undo::Journal } else { Undo::Never },
        clearance: op.clearance,
        signature: (op.signature)(&mut types),
    });
    let loadable = KindId::all().filter(|kind| kind.control == Control::SwitchOrOnDemand).collect();
    let counted = KindId::all().filter(|kind| kind.is_counted).collect();
    Ok(TableDescription { ops: ops.collect(), tasks, loadable, counted, types: types.declarations })
}

/// Gathers the declaration of every type that it is shown, and of every type that those mention.
pub struct Types {
    config: Config,
    seen: HashSet<TypeId>,
    declarations: BTreeMap<String, String>,
}

impl Types {
    pub fn signature<A: TS + 'static, R: TS + 'static>(&mut self) -> Signature {
        self.visit::<A>();
        self.visit::<R>();
        Signature { args: A::name(&self.config), value: R::name(&self.config) }
    }
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let name = T::ident(&self.config);
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            let earlier = self.declarations.insert(name.clone(), declaration.clone());
            assert!(earlier.is_none_or(|earlier| earlier == declaration), "two types are named {name}");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}
