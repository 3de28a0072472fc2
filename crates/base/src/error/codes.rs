//! Every code that an error can have. Programs rely on them, so a released one is never changed or reused.

macro_rules! codes {
    ($($variant:ident = $code:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, ts_rs::TS)]
        #[ts(rename = "ErrorCode")]
        pub enum Code {
            $(#[serde(rename = $code)] $variant,)*
        }

        impl Code {
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }
        }
    };
}

codes! {
    AccessAgent = "access.agent", AccessClosed = "access.closed", AccessConfirm = "access.confirm",
    AccessCorrupt = "access.corrupt", AccessCurrent = "access.current", AccessForbidden = "access.forbidden",
    AccessNeeded = "access.needed", AccessNone = "access.none", AccessSupplied = "access.supplied",
    AccessThrottled = "access.throttled", AccessWrong = "access.wrong", AddonMissing = "addon.missing",
    ArchiveFailed = "archive.failed", ArchiveInvalid = "archive.invalid", ArgsInvalid = "args.invalid",
    BinMissing = "bin.missing", BinTaken = "bin.taken", BinUserOnly = "bin.user-only", CatalogDown = "catalog.down", CatalogMissing = "catalog.missing", CliMissing = "cli.missing",
    CliNotInstalled = "cli.not-installed", CommandOff = "command.off", CommandUnknown = "command.unknown",
    ConfigIgnored = "config.ignored", ConsentRefused = "consent.refused", ConsentUnavailable = "consent.unavailable",
    DataInvalid = "data.invalid", FileChanged = "file.changed", FileLinked = "file.linked",
    FileNotText = "file.not-text", FolderMissing = "folder.missing", GitFailed = "git.failed",
    GitInvalid = "git.invalid", GitMissing = "git.missing", GitMovedOn = "git.moved-on", GitTimeout = "git.timeout",
    HostFailed = "host.failed", HostGone = "host.gone", HostNeeded = "host.needed", HttpInvalid = "http.invalid",
    HttpMethod = "http.method", HttpRefused = "http.refused",
    ImportUnknown = "import.unknown", InternalPanic = "internal.panic", Io = "io", ItemMissing = "item.missing",
    JobCancelled = "job.cancelled", LayerLocked = "layer.locked", LayerUnknown = "layer.unknown",
    LimitExceeded = "limit.exceeded", LimitsHeldBack = "limits.held-back", McpArchived = "mcp.archived",
    McpExited = "mcp.exited", McpFailed = "mcp.failed", McpHosted = "mcp.hosted", McpHttp = "mcp.http",
    McpIncomplete = "mcp.incomplete", McpInvalid = "mcp.invalid", McpMasked = "mcp.masked", McpMissing = "mcp.missing",
    McpNeedsFile = "mcp.needs-file", McpNeedsValue = "mcp.needs-value", McpNeedsVariable = "mcp.needs-variable",
    McpNeedsWorkspace = "mcp.needs-workspace", McpNoFolder = "mcp.no-folder", McpNoHints = "mcp.no-hints", McpRefused = "mcp.refused",
    McpNoRow = "mcp.no-row",
    McpNotConnected = "mcp.not-connected",
    McpNotFound = "mcp.not-found", McpNotRunnable = "mcp.not-runnable", McpOff = "mcp.off",
    McpPatchOnly = "mcp.patch-only", McpProtocol = "mcp.protocol", McpReadOnly = "mcp.read-only",
    McpSecretsAgain = "mcp.secrets-again", McpSignIn = "mcp.sign-in", McpStoreOnly = "mcp.store-only",
    McpTaken = "mcp.taken", McpTimeout = "mcp.timeout", McpUnreachable = "mcp.unreachable",
    McpUnreadable = "mcp.unreadable", MemoryConflict = "memory.conflict", MemoryExists = "memory.exists",
    MemoryMissing = "memory.missing", MemoryNoneFound = "memory.none-found", MemoryNotText = "memory.not-text",
    MemoryShadowed = "memory.shadowed", MigrateDamaged = "migrate.damaged", NameClash = "name.clash",
    NameInvalid = "name.invalid", NameReserved = "name.reserved", NameTaken = "name.taken", OpUnknown = "op.unknown",
    PackChanged = "pack.changed", PackInvalid = "pack.invalid", PackKind = "pack.kind", PackNewer = "pack.newer",
    PackOtherScene = "pack.other-scene", PackNone = "pack.none", PackOccupied = "pack.occupied", PatchDuplicate = "patch.duplicate",
    PatchEmpty = "patch.empty", PatchEncoding = "patch.encoding", PatchInvalid = "patch.invalid",
    PatchLayout = "patch.layout", PatchMissing = "patch.missing", PatchNameless = "patch.nameless",
    PatchNotLoaded = "patch.not-loaded", PatchRejected = "patch.rejected", PatchSyntax = "patch.syntax",
    PersonaMissing = "persona.missing", PersonaNoParent = "persona.no-parent", PersonaOff = "persona.off",
    PersonaUnreadable = "persona.unreadable", PluginBusy = "plugin.busy", PluginExists = "plugin.exists",
    PluginFailed = "plugin.failed", PluginInstall = "plugin.install", PluginManifest = "plugin.manifest",
    PluginMissing = "plugin.missing", PluginNeeded = "plugin.needed", PluginNotBundle = "plugin.notBundle",
    PluginOff = "plugin.off",
    PluginReadOnly = "plugin.readOnly",
    PluginStopsBoot = "plugin.stopsBoot",
    PluginOverridden = "plugin.overridden", PluginRefused = "plugin.refused", PluginStuck = "plugin.stuck",
    PluginTwice = "plugin.twice", PluginWaiting = "plugin.waiting", PresetInUse = "preset.in-use",
    PresetNotApplied = "preset.not-applied", PromptMissing = "prompt.missing", SceneExists = "scene.exists",
    SceneInUse = "scene.in-use", SceneMissing = "scene.missing", SceneNotEntered = "scene.not-entered",
    SceneOutOfScope = "scene.out-of-scope", SecretsCorrupt = "secrets.corrupt", SecretsMissing = "secrets.missing",
    SessionFormat = "session.format", SessionMissing = "session.missing", SessionNoFiles = "session.noFiles",
    SessionNotArchived = "session.notArchived",
    SessionWorkspace = "session.workspace",
    ShimFailed = "shim.failed", SkillGone = "skill.gone", SkillMissing = "skill.missing",
    SkillMovedOn = "skill.moved-on", SkillNoFiles = "skill.no-files", SkillNoneFound = "skill.none-found",
    SkillNotGit = "skill.not-git", SkillOff = "skill.off", SkillReadOnly = "skill.read-only",
    SkillSourceFixed = "skill.source-fixed", SkillSourceMissing = "skill.source-missing", SkillTaken = "skill.taken",
    SkillUnreadable = "skill.unreadable", StoreBusy = "store.busy", StoreCopyLost = "store.copy-lost",
    StoreCorrupt = "store.corrupt", StoreFailed = "store.failed", StoreLost = "store.lost", StoreNewer = "store.newer",
    StoreReplaced = "store.replaced", StoreRestored = "store.restored", StoreUnwritable = "store.unwritable",
    SceneSeveral = "scene.several", SwitchIdle = "switch.idle", SwitchBlocked = "switch.blocked", ToolSetMissing = "tool-set.missing", ToolOff = "tool.off",
    TranscriptEmpty = "transcript.empty", TranscriptSubagent = "transcript.subagent",
    TranscriptUnknown = "transcript.unknown", TranscriptUnreadable = "transcript.unreadable",
    UndoChanged = "undo.changed", UndoNothing = "undo.nothing",
}

impl std::fmt::Display for Code {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.as_str())
    }
}

/// For tests, which name a code as a program outside would.
impl PartialEq<&str> for Code {
    fn eq(&self, code: &&str) -> bool {
        self.as_str() == *code
    }
}
