//! `toolroom mcp`.

use kernel::prelude::*;
use toolroom_core::handlers::mcp::calling::{self, ServerToolCall};
use toolroom_core::handlers::mcp::checking::{self, ServerTest};
use toolroom_core::handlers::mcp::listing::{self, ServerList};
use toolroom_core::handlers::mcp::saving::{self, ServerSave};
use toolroom_core::handlers::mcp::sign_in::{self, ServerSignIn};
use toolroom_core::handlers::mcp::{Transport, managing};

use crate::commands::{Mcp, given};
use crate::console::{Console, Exit};
use crate::{print, terminal};

pub fn run(console: &mut Console, command: Mcp) -> Result<Exit> {
    let layer = console.layer();
    match command {
        Mcp::List => console.tell(listing::list, ServerList { layer, ..ServerList::default() }, print::servers),
        Mcp::Add { name, url, env, header, note, command } => {
            let transport = json!(if url.is_some() { Transport::StreamableHttp } else { Transport::Stdio });
            let ((command, args), [env, headers]) =
                (command.split_first().unzip(), [env, header].map(|pairs| pairs.map(Value::from_iter).into()));
            let fields = given([
                ("transport", transport),
                ("command", json!(command)),
                ("args", json!(args)),
                ("url", url.into()),
                ("env", env),
                ("headers", headers),
            ]);
            let args = ServerSave { name, note, fields, ..Default::default() };
            console.tell(saving::save, args, |saved| print::summary(&saved.receipt))
        }
        Mcp::Test { name } => {
            let outcome =
                console.call(checking::test, ServerTest { name: Some(name), layer, ..ServerTest::default() })?;
            console.show(&outcome, print::probe);
            Ok(if outcome.connected { Exit::Done } else { Exit::Problems })
        }
        Mcp::Call { name, tool, arguments } => {
            let arguments = serde_json::from_str(&terminal::text_or_input(arguments.as_deref().unwrap_or("{}"))?)
                .map_err(|cause| {
                    error!(ArgsInvalid, "The arguments are not a JSON object: {cause}", "参数不是 JSON 对象：{cause}")
                })?;
            let result = console.call(calling::call_tool, ServerToolCall { name, tool, arguments, layer })?;
            console.show(&result, print::tool_result);
            Ok(if result.is_error == Some(true) { Exit::Problems } else { Exit::Done })
        }
        Mcp::Log { name } => console.tell(calling::log, Named { name }, print::server_log),
        Mcp::SignIn { name } => {
            let step = |returned_to| ServerSignIn { name: name.clone(), layer: layer.clone(), returned_to };
            let url = console.call(sign_in::sign_in, step(None))?.url.unwrap_or_default();
            let pasted = terminal::line(&print::harmless(&say!(
                "Open this link and sign in:\n\n{url}\n\nThen press Enter. If the last page did not load, paste its address first:",
                "请打开此链接并登录：\n\n{url}\n\n完成后按回车。如果最后的页面打不开，请先粘贴它的地址："
            )))?;
            pasted.map(|address| console.call(sign_in::sign_in, step(Some(address)))).transpose()?;
            run(console, Mcp::Test { name })
        }
        Mcp::SignOut { name } => console.tell(sign_in::sign_out, Named { name }, print::summary),
        Mcp::Remove { name } => console.tell(managing::remove, Named { name }, print::summary),
    }
}
