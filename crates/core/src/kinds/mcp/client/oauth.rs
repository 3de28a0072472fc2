//! Signing in to a server, and the tokens that come of it. They are kept in the secrets file, under the server's name.

use base::text::digest;
use kernel::store::secrets::{self, Vault};
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, AuthorizationRequest, AuthorizationSession,
    CredentialStore, OAuthClientConfig, StoredCredentials,
};

use super::{Target, http};
use crate::prelude::*;

const PREFIX: &str = "oauth/";
const REQUEST_LIMIT: Duration = Duration::from_secs(30);
const CLIENT_NAME: &str = "Toolroom for DeepSeek Harness";

#[derive(Clone, Serialize, Deserialize)]
struct Grant {
    /// New with each sign-in.
    id: String,
    /// The digest of the URL that the tokens are for. They go to no other.
    url: String,
    metadata: AuthorizationMetadata,
    client_secret: Option<String>,
    redirect_uri: String,
    credentials: Option<StoredCredentials>,
}

fn key(name: &str) -> String {
    format!("{PREFIX}{name}")
}

fn stored(home: &Home, name: &str) -> Option<Grant> {
    serde_json::from_str(Vault::open(home).ok()?.get(&key(name)).ok()?).ok()
}

/// Tells one sign-in from the next. `None` if the user is not signed in.
pub fn grant_id(home: &Home, name: &str) -> Option<String> {
    stored(home, name).map(|grant| grant.id)
}

/// The old name keeps a copy, so that the rename can be undone.
pub fn follow_rename(tx: &Tx, from: &str, to: &str) -> Result<()> {
    secrets::amend(tx, |named| match named.get(&key(from)).cloned() {
        Some(grant) => drop(named.insert(key(to), grant)),
        None => drop(named.remove(&key(to))),
    })
}

/// Drops the tokens of every server but some.
pub fn keep_only(tx: &Tx, is_kept: impl Fn(&str) -> bool) -> Result<()> {
    secrets::amend(tx, |named| named.retain(|key, _| key.strip_prefix(PREFIX).is_none_or(&is_kept)))
}

/// What each URL last said when it turned a request away. It names the scopes that are lacking.
#[derive(Default)]
struct Challenges(Mutex<HashMap<String, String>>);

pub fn note_challenge(target: &Target, challenge: Option<&str>) {
    let noted = challenge.map(|challenge| (target.launch.definition.url.clone(), challenge.to_owned()));
    target.room.shared::<Challenges>().0.lock().extend(noted);
}

/// It reads the file each time, as another process may have renewed the tokens.
struct Store(Arc<Target>, Grant);

#[async_trait::async_trait]
impl CredentialStore for Store {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(stored(&self.0.room.home, &self.0.name).filter(|grant| grant.id == self.1.id).and_then(|it| it.credentials))
    }

    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        let grant = json!(Grant { credentials: Some(credentials), ..self.1.clone() }).to_string();
        let saved = secrets::amend_now(&self.0.room, |named| drop(named.insert(key(&self.0.name), grant)));
        saved.map_err(|failure| AuthError::CredentialStoreError(failure.message.en))
    }

    async fn clear(&self) -> Result<(), AuthError> {
        Ok(())
    }
}

async fn manager(target: &Target) -> Result<AuthorizationManager, AuthError> {
    let url = &target.launch.definition.url;
    let mut manager = AuthorizationManager::new_allowing_private_addresses(url).await?;
    // It carries none of the server's headers, as it talks to other sites too.
    manager.with_client(http::builder(&target.room.home, url).timeout(REQUEST_LIMIT).build()?)?;
    // Many services do not say who issued their metadata.
    manager.set_allow_missing_issuer(true);
    Ok(manager)
}

pub fn failed(target: &Target, cause: &AuthError) -> Error {
    let cause = target.launch.quote(&cause.to_string());
    error!(McpSignIn, "Signing in failed: {cause}", "登录失败：{cause}")
}

pub struct Tokens(tokio::sync::Mutex<AuthorizationManager>, Arc<Target>);

impl Tokens {
    /// A row of a patch file has none, as the host could not use them.
    pub async fn of(target: &Arc<Target>) -> Result<Option<Self>> {
        let is_for_it = |grant: &Grant| !target.launch.is_row && grant.url == digest(&target.launch.definition.url);
        let Some(grant) = stored(&target.room.home, &target.name).filter(is_for_it) else { return Ok(None) };
        let Some(credentials) = &grant.credentials else { return Ok(None) };
        let mut client = OAuthClientConfig::new(&credentials.client_id, &grant.redirect_uri);
        client.client_secret.clone_from(&grant.client_secret);
        let prepared = async {
            let mut manager = manager(target).await?;
            manager.set_metadata(grant.metadata.clone());
            manager.set_credential_store(Store(target.clone(), grant.clone()));
            manager.configure_client(client).map(|()| manager)
        };
        Ok(Some(Self(prepared.await.map_err(|cause| failed(target, &cause))?.into(), target.clone())))
    }

    /// Without one the request goes out bare, and the server says what it wants.
    pub async fn current(&self) -> Result<Option<String>> {
        match self.0.lock().await.get_access_token().await {
            Err(AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_)) => Ok(None),
            Err(cause) => Err(Error { code: Code::McpUnreachable, ..failed(&self.1, &cause) }),
            Ok(token) => Ok(Some(token)),
        }
    }

    /// A token other than the one that was refused. Requests that fail together renew it once.
    pub async fn renewed(&self, refused: Option<String>) -> Option<String> {
        let manager = self.0.lock().await;
        if manager.get_access_token().await.ok()? == refused? {
            manager.refresh_token().await.ok()?;
        }
        manager.get_access_token().await.ok()
    }
}

/// In the protocol of 2025-03-26 a server signs users in itself, and may name an issuer further down its own site.
async fn own_metadata(target: &Target) -> Option<AuthorizationMetadata> {
    let url = &target.launch.definition.url;
    let address = url::Url::parse(url).ok()?.join("/.well-known/oauth-authorization-server").ok()?;
    let client = http::builder(&target.room.home, url).timeout(REQUEST_LIMIT).build().ok()?;
    let body = http::first_bytes(client.get(address.clone()).send().await.ok()?, 1 << 20).await.ok()?;
    let metadata: AuthorizationMetadata = serde_json::from_slice(&body).ok()?;
    (url::Url::parse(metadata.issuer.as_ref()?).ok()?.origin() == address.origin()).then_some(metadata)
}

/// Finds the authorisation server, registers with it if need be, and makes the link for the user.
pub async fn begin(target: &Arc<Target>, redirect_uri: String) -> Result<AuthorizationSession, AuthError> {
    let (definition, mut manager) = (&target.launch.definition, manager(target).await?);
    let challenge = target.room.shared::<Challenges>().0.lock().get(&definition.url).cloned();
    let metadata = match manager.resolve_metadata_from_challenge(challenge.as_deref()).await {
        Err(mismatch @ AuthError::AuthorizationServerMismatch { .. }) => own_metadata(target).await.ok_or(mismatch)?,
        resolved => resolved?.metadata,
    };
    manager.set_metadata(metadata.clone());

    // More scopes come on top of those that the user has granted before.
    let url = digest(&definition.url);
    let earlier =
        stored(&target.room.home, &target.name).filter(|grant| grant.url == url).and_then(|it| it.credentials);
    let stated = definition.oauth_scopes.iter().flat_map(|scopes| scopes.split_whitespace()).map(str::to_owned);
    let mut scopes: BTreeSet<_> = stated.collect();
    if scopes.is_empty() || earlier.is_some() {
        scopes.extend(manager.select_initial_scopes(&[]).await);
    }
    scopes.extend(earlier.into_iter().flat_map(|credentials| credentials.granted_scopes));

    let (client_id, client_secret) = match &definition.oauth_client_id {
        Some(id) => (id.clone(), definition.oauth_client_secret.clone()),
        None => {
            let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
            let client = manager.register_client(CLIENT_NAME, &redirect_uri, &scopes).await?;
            (client.client_id, client.client_secret)
        }
    };
    let mut request = AuthorizationRequest::new(&redirect_uri).with_initial_scope_selection().with_scopes(scopes);
    (request.client_id, request.client_secret) = (Some(client_id), client_secret.clone());
    let id = uuid::Uuid::new_v4().simple().to_string();
    manager.set_credential_store(Store(
        target.clone(),
        Grant { id, url, metadata, client_secret, redirect_uri, credentials: None },
    ));
    AuthorizationSession::new(manager, request).await.map_err(|(_, cause)| cause)
}
