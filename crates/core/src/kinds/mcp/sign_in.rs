//! `mcp.signIn` and `mcp.signOut`. The browser comes back to a port on this machine, or the user pastes the address.

use std::sync::mpsc;

use rmcp::transport::auth::AuthorizationSession;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use super::catalog::{self, Origin};
use super::client::{self, Target, oauth};
use super::definition::is_web_address;
use super::{Transport, live, running};
use crate::prelude::*;

const USER_WAIT: Duration = Duration::from_secs(600);
const PATH: &str = "/callback";

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerSignIn {
    pub name: String,
    pub layer: Option<LayerRef>,
    /// Finishes a sign-in with the address at which the browser ended up, where that is another machine.
    pub returned_to: Option<String>,
}

#[derive(Serialize, TS)]
pub struct SignInLink {
    /// The page to open. It is absent once the sign-in is finished.
    pub url: Option<String>,
}

/// An address that the browser returned to, and where to say what came of it.
type Return = (String, mpsc::Sender<Result<()>>);

/// The sign-ins that wait for the user, by server. Dropping a sender ends its wait.
#[derive(Default)]
struct Waiting(Mutex<HashMap<String, Wait>>);

type Wait = (UnboundedSender<Return>, std::thread::JoinHandle<()>);

pub fn sign_in(call: &Call, ServerSignIn { name, layer, returned_to }: ServerSignIn) -> Result<SignInLink> {
    let waiting = call.room.shared::<Waiting>();
    let over = || error!(McpSignIn, "This sign-in has run out. Start it again.", "此次登录已过期，请重新开始。");
    if let Some(address) = returned_to {
        let (sender, outcome) = mpsc::channel();
        let to = waiting.0.lock().get(&name).map(|(to, _)| to.clone());
        to.and_then(|to| to.send((address.trim().into(), sender)).ok()).ok_or_else(over)?;
        return outcome.recv().map_err(|_| over())?.map(|()| SignInLink { url: None });
    }
    let (entry, folder) =
        call.read(|view| Ok((catalog::get(view, &name)?, layer.unwrap_or_default().chain(view)?.1)))?;
    let launch = running::launch(call, &entry, folder.as_deref())?;
    if entry.origin != Origin::Store || launch.definition.transport == Transport::Stdio {
        fail!(
            McpInvalid,
            "Only a server on the web that is kept in Toolroom can be signed in to.",
            "只有保存在 Toolroom 中的网络服务器才能登录。"
        );
    }
    // An earlier attempt may hold the port.
    let earlier = waiting.0.lock().remove(&name);
    let _ = earlier.map(|(_, thread)| thread).map(std::thread::JoinHandle::join);

    let target = Target::new(call.room, &name, launch);
    // The server's refusal tells where to sign in, and for which scopes.
    let _ = client::once(call, &target, running::TEST_LIMIT, async |_, _| Ok(()));
    let ((pasted, returns), (sender, link)) = (unbounded_channel(), mpsc::channel());
    let thread = std::thread::spawn(move || {
        let outcome = client::block_on(&target.room, attend(&target, &sender, returns));
        let _ = outcome.map_err(|failure| sender.send(Err(failure)));
    });
    waiting.0.lock().insert(name, (pasted, thread));
    link.recv().map_err(|_| over())?.map(|url| SignInLink { url: Some(url) })
}

async fn attend(
    target: &Arc<Target>,
    link: &mpsc::Sender<Result<String>>,
    mut pasted: UnboundedReceiver<Return>,
) -> Result<()> {
    let port = target.launch.definition.oauth_callback_port;
    let busy = |cause| {
        error!(McpSignIn, "The port for signing in cannot be opened: {cause}", "无法打开用于登录的端口：{cause}")
    };
    let listener = TcpListener::bind(("127.0.0.1", port.unwrap_or(0))).await.map_err(busy)?;
    // Services that take a fixed port have it registered under the name.
    let origin = match port {
        Some(port) => format!("http://localhost:{port}"),
        None => format!("http://{}", listener.local_addr().map_err(busy)?),
    };
    let session =
        oauth::begin(target, format!("{origin}{PATH}")).await.map_err(|cause| oauth::failed(target, &cause))?;
    if !is_web_address(&session.auth_url) {
        fail!(McpSignIn, "Its page for signing in is not a web address.", "它的登录页面不是有效的网址。");
    }
    let _ = link.send(Ok(session.auth_url.clone()));
    let returned = async {
        loop {
            let is_done = tokio::select! {
                Ok((browser, _)) = listener.accept() => answer(target, &session, &origin, browser).await.is_some(),
                pasted = pasted.recv() => {
                    let Some((address, outcome)) = pasted else { return };
                    let finished = finish(target, &session, &address).await;
                    let is_done = finished.is_ok();
                    let _ = outcome.send(finished);
                    is_done
                }
            };
            if is_done {
                return;
            }
        }
    };
    let _ = timeout(USER_WAIT, returned).await;
    Ok(())
}

async fn finish(target: &Target, session: &AuthorizationSession, address: &str) -> Result<()> {
    session.handle_callback_url(address).await.map_err(|cause| oauth::failed(target, &cause))?;
    live::forget_diagnosis(&target.room, &target.name);
    Ok(())
}

/// `Some` if this request finished the sign-in.
async fn answer(target: &Target, session: &AuthorizationSession, origin: &str, mut browser: TcpStream) -> Option<()> {
    let mut head = BufReader::new((&mut browser).take(64 << 10)).lines();
    let read = async {
        let first = head.next_line().await.ok()??;
        while head.next_line().await.ok()?.is_some_and(|line| !line.is_empty()) {}
        Some(first)
    };
    // A browser also opens connections that it never uses.
    let first = timeout(Duration::from_secs(2), read).await.ok()??;
    let path = first.split(' ').nth(1).filter(|path| path.starts_with(PATH))?;
    let outcome = finish(target, session, &format!("{origin}{path}")).await;
    let done = text!("You are signed in, and can close this page.", "登录成功，可以关闭此页面。");
    let Text { en, zh } = outcome.clone().map_or_else(|failure| failure.message, |()| done);
    let headers = "content-type: text/plain; charset=utf-8\r\nx-content-type-options: nosniff\r\nconnection: close";
    let _ = browser.write_all(format!("HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{en}\n{zh}\n").as_bytes()).await;
    outcome.ok()
}

/// Copies under names that the server had before go too.
pub fn sign_out(tx: &mut Tx, Named { name }: Named) -> Result<Receipt> {
    catalog::get(tx, &name)?;
    let grant = oauth::grant_id(&tx.room.home, &name);
    oauth::keep_only(tx, |other| grant.is_none() || oauth::grant_id(&tx.room.home, other) != grant)?;
    Ok(tx.receipt(text!("Signed out of \"{name}\"", "已退出“{name}”的登录")))
}

pub fn abandon_all(room: &Toolroom) {
    room.shared::<Waiting>().0.lock().clear();
}
