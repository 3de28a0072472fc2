// Generated from the operation table by `npm run build`. Do not edit.

export interface Operations {
  /** Tells whether an access token is set, and where it comes from. */
  'access.get': { args: NoArgs; value: AccessInfo }
  /** Deletes the stored token. */
  'access.remove': { args: AccessRemove; value: Receipt }
  /** Sets the access token or, given the current one, changes it. */
  'access.set': { args: AccessSet; value: Receipt }
  /** Trades the token for a pass that lasts until the host stops. */
  'access.signIn': { args: SignIn; value: AccessPass }
  /** Switches the stored token off or on again. */
  'access.switch': { args: AccessSwitch; value: Receipt }
  /** Has tools ask before they run, or run unasked, in a layer. */
  'approval.set': { args: ApprovalSet; value: Receipt }
  /** Lists the recycle bin, newest first. */
  'bin.list': { args: BinList; value: Page<BinRow> }
  /** Deletes entries for good, with their copies in the history. */
  'bin.purge': { args: BinPurge; value: Receipt }
  /** Brings an entry back from the recycle bin. It never overwrites. */
  'bin.restore': { args: BinRestore; value: Receipt }
  /** Sets a layer's allowance of tokens for tools, skills and personas. */
  'budget.set': { args: BudgetSet; value: Receipt }
  /** Lists the imported plugins with their members and their states in a layer. */
  'bundle.list': { args: ListArgs; value: Page<BundleRow> }
  /** Moves a bundle and all its members to the recycle bin. */
  'bundle.remove': { args: NameArgs; value: Receipt }
  /** Searches the built-in list and the catalogues that are on. */
  'catalog.search': { args: CatalogSearch; value: CatalogResults }
  /** Adds a registry or a marketplace. Nothing is fetched yet. */
  'catalogSource.add': { args: CatalogSourceAdd; value: Receipt }
  /** Lists the catalogues. */
  'catalogSource.list': { args: Paging; value: Page<CatalogSource> }
  /** Removes a catalogue that was added. What came from it stays. */
  'catalogSource.remove': { args: CatalogSourceRemove; value: Receipt }
  /** Switches a catalogue on or off. */
  'catalogSource.switch': { args: CatalogSourceSwitch; value: Receipt }
  /** Returns what the scene chip shows, or null while it is switched off. */
  'chat.chip': { args: InLayer; value: ChipInfo | null }
  /** Tells which of Toolroom's parts the chat box has. */
  'chat.get': { args: NoArgs; value: ChatSurfaces }
  /** Switches the given menu sections, commands or the chip on or off. */
  'chat.set': { args: SurfacesChange; value: Receipt }
  /** Lists the command-line tools with what is known of them. It runs nothing. */
  'cli.list': { args: ListArgs; value: Page<CliRow> }
  /** Runs a tool to learn its version, state and subcommands. */
  'cli.probe': { args: CliRef; value: CliRow }
  /** Moves a tool's entry to the recycle bin. The program stays. */
  'cli.remove': { args: CliRef; value: Receipt }
  /** Registers a command-line tool, or changes or renames its entry. */
  'cli.save': { args: CliSave; value: Receipt }
  /** Lists the typed commands that are switched on. */
  'command.list': { args: NoArgs; value: Array<TypedCommand> }
  /** Runs the typed command that was held for lack of the access token. */
  'command.resume': { args: CommandResume; value: string | null }
  /** Runs a typed command for a conversation, and returns what to show. */
  'command.run': { args: CommandRun; value: string }
  /** Tells what each item of a kind costs while on, and its uses. */
  'context.costs': { args: ContextCosts; value: { [key in string]: ItemCost } }
  /** Shows what the model is given in a layer, and what each part costs. */
  'context.get': { args: ListArgs; value: ContextOverview }
  /** Tells what a layer's set-up adds to each request, or a scene would. */
  'context.total': { args: ContextTotal; value: Totals }
  /** Follows a piece of advice from `context.get`. */
  'context.trim': { args: ContextTrim; value: Receipt }
  /** Notes the first message of a conversation. */
  'conversation.begin': { args: FirstMessage; value: boolean }
  /** Forgets what was worked out for an agent. */
  'conversation.close': { args: ClosedAgent; value: null }
  /** Returns the messages that an agent lacks. */
  'conversation.context': { args: ContextRequest; value: ContextDue }
  /** Tells that an agent lacks no message. */
  'conversation.hasContext': { args: HeldContext; value: boolean }
  /** Tells that the shim's plan is still the agent's. */
  'conversation.hasPlan': { args: HeldPlan; value: boolean }
  /** Records a conversation that the host opened. */
  'conversation.open': { args: Opened; value: null }
  /** Tells the shim what an agent's next request may hold. */
  'conversation.plan': { args: PlanRequest; value: Step | null }
  /** Notes where conversations are stored, and drops the layers of those that are gone. */
  'conversation.sweep': { args: ConversationSweep; value: null }
  /** Checks Toolroom's data, the patch files and the servers. */
  doctor: { args: DoctorArgs; value: Diagnosis }
  /** Writes a diagnostics report that holds no secret. */
  'doctor.report': { args: NoArgs; value: DiagnosticsReport }
  /** Hands the servers and library skills that are on globally over to DSH. */
  'eject.apply': { args: NoArgs; value: EjectReceipt }
  /** Tells what `eject.apply` would write, and what stays behind. */
  'eject.preview': { args: NoArgs; value: EjectPlan }
  /** Searches every domain at once, and returns the best few of each. */
  find: { args: FindArgs; value: Findings }
  /** Lists the folders in a folder, for a picker. */
  'folder.list': { args: FolderList; value: FolderView }
  /** Forgets the failures reported since the host started. */
  'health.dismiss': { args: NoArgs; value: null }
  /** Lists what is wrong with Toolroom itself. */
  'health.get': { args: NoArgs; value: Health }
  /** Records that a conversation's plan failed. */
  'health.holdBack': { args: HoldingBack; value: null }
  /** Records a failure that the shim caught. */
  'health.report': { args: ShimFailure; value: null }
  /** Starts an empty database in place of one that is lost. */
  'health.startAfresh': { args: NoArgs; value: Receipt }
  /** Lists the recent changes, newest first. */
  'history.list': { args: Paging; value: Page<JournalEntry> }
  /** Takes back a change, by default the latest. Repeating it walks backwards. */
  'history.undo': { args: UndoArgs; value: Receipt }
  /** Takes the number of further copies that stand down. */
  'host.copies': { args: HostCopies; value: null }
  /** Tells the host's version, and how far it supports each capability. */
  'host.get': { args: HostGet; value: HostInfo }
  /** Takes the plugin's config. */
  'host.start': { args: HostStart; value: null }
  /** Imports a source. Taken names are skipped; servers and personas start off. */
  'import.apply': { args: ImportApply; value: ImportReceipt }
  /** Tells what `import.apply` would add and skip in this toolroom. */
  'import.plan': { args: ImportSource; value: ImportPlan }
  /** Lists the servers, skills, personas and transcripts in a source. */
  'import.preview': { args: ImportSource; value: ImportPreview }
  /** Tells which domains put text into conversations. */
  'injection.get': { args: NoArgs; value: InjectionInfo }
  /** Takes the definition of one of the host's agent presets. */
  'injection.preset': { args: AgentPresetFile; value: null }
  /** Switches the text of the given domains on or off. */
  'injection.set': { args: InjectionChange; value: Receipt }
  /** Asks that call to stop at its next safe point. */
  'job.cancel': { args: JobId; value: JobState | null }
  /** Tells how far the call sent with the header x-toolroom-job has come. */
  'job.get': { args: JobId; value: JobState | null }
  /** Tells a layer's scene, preset, pin and lock. */
  'layer.get': { args: InLayer; value: LayerInfo }
  /** Lists the layers that have a scene, a switch, a pin or a lock. */
  'layer.list': { args: Paging; value: Page<LayerRow> }
  /** Pins a layer and refuses changes to its set and to what it uses. */
  'layer.lock': { args: InLayer; value: Receipt }
  /** Freezes what a layer inherits, or lets it follow again. */
  'layer.pin': { args: LayerPin; value: Receipt }
  /** Lifts a lock. A model cannot. */
  'layer.unlock': { args: InLayer; value: Receipt }
  /** Has a conversation's model propose notes from it. */
  'learning.review': { args: QuietConversation; value: number }
  /** Tells how long a conversation must be quiet before its review, if any. */
  'learning.wait': { args: NoArgs; value: number | null }
  /** Deletes Toolroom's log. */
  'log.clear': { args: NoArgs; value: Receipt }
  /** Lists the lines of Toolroom's log, newest first. */
  'log.list': { args: Paging; value: Page<string> }
  /** Asks the user whether a server's tool may run, and fails if not. */
  'mcp.approve': { args: ToolApproval; value: null }
  /** Puts servers away, blocked, or brings them back. */
  'mcp.archive': { args: ServerArchive; value: Receipt }
  /** Calls one of a server's tools. It needs no running DSH. */
  'mcp.call': { args: ServerToolCall; value: ToolResult }
  /** Starts the server of a request that found it down. */
  'mcp.connect': { args: ServerRequest; value: null }
  /** Looks for the reason why a row failed to start. */
  'mcp.diagnose': { args: NameArgs; value: boolean }
  /** Stops the host from running a row, or lets it again. */
  'mcp.disableRow': { args: ServerRowSwitch; value: Receipt }
  /** Stops showing how a server's tools have changed. */
  'mcp.dismissChanges': { args: NameArgs; value: null }
  /** Gives servers as `mcpServers` JSON, with their secrets masked. */
  'mcp.export': { args: ServerExport; value: JsonValue }
  /** Records the servers in the host's own configuration. */
  'mcp.hostRows': { args: HostRows; value: null }
  /** Adds servers from pasted text, and skips names that exist. */
  'mcp.import': { args: ServerImport; value: ServersImported }
  /** Lists the servers with their states in a layer and their live status. */
  'mcp.list': { args: ServerList; value: ServerPage }
  /** Gives what a server has printed and its recent calls, masked. */
  'mcp.log': { args: NameArgs; value: ServerLog }
  /** Moves a server between the store and the patch files. */
  'mcp.move': { args: ServerMove; value: Receipt }
  /** Gives the tools and instructions of a running server. */
  'mcp.offer': { args: MountKey; value: ServerOffer }
  /** Lists the servers in pasted text. It writes nothing. */
  'mcp.preview': { args: PasteSource; value: PastePreview }
  /** Fills in one of a server's prompts. */
  'mcp.prompt': { args: ServerPromptGet; value: PromptFilled }
  /** Leaves on only those of a server's tools that say that they only read, or ends that. */
  'mcp.readOnly': { args: ServerReadOnly; value: Receipt }
  /** Moves a server to the recycle bin. */
  'mcp.remove': { args: NameArgs; value: Receipt }
  /** Renames a server. Scenes and switches follow. */
  'mcp.rename': { args: ServerRename; value: ServerSaved }
  /** Records the status and tools of a server that the host runs. */
  'mcp.report': { args: RowReport; value: null }
  /** Starts a server afresh. No switch changes. */
  'mcp.restart': { args: ServerInLayer; value: ServerOutcome }
  /** Gives a server's definition with its secrets. */
  'mcp.reveal': { args: NameArgs; value: ServerDefinition }
  /** Stops the servers that nobody wants, and restarts edited ones. */
  'mcp.review': { args: MountReview; value: boolean }
  /** Creates or updates a server. A mask keeps its secret. */
  'mcp.save': { args: ServerSave; value: ServerSaved }
  /** Gives the link for signing in to a server, or finishes with the address that it led to. */
  'mcp.signIn': { args: ServerSignIn; value: SignInLink }
  /** Deletes a server's tokens. */
  'mcp.signOut': { args: NameArgs; value: Receipt }
  /** Starts the servers that a conversation wants, and waits for them. */
  'mcp.start': { args: MountKeys; value: null }
  /** Stops a server until a conversation next wants it. */
  'mcp.stop': { args: ServerInLayer; value: ServerOutcome }
  /** Connects once to a server, saved or not, and lists its tools. */
  'mcp.test': { args: ServerTest; value: ServerTested }
  /** Lists the tools that a server has now or had last, with their states. */
  'mcp.tools': { args: ServerToolList; value: Page<ServerToolRow> }
  /** Waits until a running server's card would look different. */
  'mcp.watch': { args: ServerWatch; value: ServerNews }
  /** Deletes some unused notes, and keeps others for another 90 days. */
  'memory.cleanUp': { args: MemoryCleanUp; value: Receipt }
  /** Packs memories as a ZIP with a folder for each scene. */
  'memory.export': { args: MemoryExport; value: Download }
  /** Returns one memory with its body. */
  'memory.get': { args: MemoryId; value: MemoryText }
  /** Adds .md files, or a ZIP whose folders are scenes. It never overwrites. */
  'memory.import': { args: MemoryImport; value: MemoriesImported }
  /** Lists or searches the memories, with their states and the budget. */
  'memory.list': { args: MemoryList; value: MemoryPage }
  /** Puts a memory before another of its scene, or last. */
  'memory.order': { args: MemoryOrder; value: Receipt }
  /** Moves a memory to the recycle bin. */
  'memory.remove': { args: MemoryId; value: Receipt }
  /** Creates, updates, renames or moves a memory. */
  'memory.save': { args: MemorySave; value: Receipt }
  /** Returns the top of the / menu: a summary of each domain, and the quick prompts. */
  'menu.get': { args: InLayer; value: MenuTop }
  /** Lists one domain's rows in the / menu. */
  'menu.list': { args: MenuList; value: Page<CatalogItem> }
  /** Turns an item on or off, or enters or leaves a scene or a preset. */
  'menu.pick': { args: MenuPick; value: Receipt }
  /** Imports the predecessors' data, and other agents' if asked, as one change. */
  'migrate.apply': { args: MigrateApply; value: MovingReceipt }
  /** Stops the offer to move in. */
  'migrate.dismiss': { args: NoArgs; value: null }
  /** Names what there is to move in from, until that is done or put off. */
  'migrate.offer': { args: NoArgs; value: MovingOffer }
  /** Lists what the predecessors and other agents hold. */
  'migrate.preview': { args: MigratePreview; value: MovingReport }
  /** Runs a model tool for the calling conversation. */
  'modelTool.call': { args: ToolCall; value: string }
  /** Lists our tool names that another plugin has registered too. */
  'modelTool.clashes': { args: NoArgs; value: Array<string> }
  /** Describes every model tool with its parameters. */
  'modelTool.describe': { args: Paging; value: Page<ModelToolInfo> }
  /** Lists the model tools with their costs and their states in a layer. */
  'modelTool.list': { args: ListArgs; value: Page<ModelToolRow> }
  /** Turns a set's tools on in a layer, and all others off. */
  'modelToolSet.apply': { args: ToolSetApply; value: Receipt }
  /** Lists the built-in and the saved sets of model tools. */
  'modelToolSet.list': { args: ToolSetList; value: ToolSetPage }
  /** Deletes a saved set. Scenes that took it keep their tools. */
  'modelToolSet.remove': { args: NameArgs; value: Receipt }
  /** Saves a set of model tools under a name. */
  'modelToolSet.save': { args: ToolSetSave; value: Receipt }
  /** Loads what the allowance held back, as the model calls it by name. */
  'onDemand.fetch': { args: CalledByName; value: boolean }
  /** Finds and loads tools and skills for the calling conversation. */
  'onDemand.search': { args: ToolSearch; value: string }
  /** Lists every operation with its TypeScript types. */
  'ops.describe': { args: NoArgs; value: TableDescription }
  /** Imports a scene pack. Its items are on only in its scene. */
  'pack.apply': { args: PackApply; value: MovingReceipt }
  /** Packs a scene with all that it turns on, and no secret. */
  'pack.export': { args: PackExport; value: PackExported }
  /** Tells what a scene pack or a snapshot would add, run and ask for. */
  'pack.preview': { args: Source; value: PackPreview }
  /** Lists the backups of the patch files, newest first. */
  'patch.backups': { args: Paging; value: Page<PatchBackup> }
  /** Deletes backups of the patch files. */
  'patch.clean': { args: BackupIds; value: Receipt }
  /** Records which profile the host runs. */
  'patch.profile': { args: ProfileName; value: null }
  /** Puts a backup in place of its patch file. */
  'patch.restore': { args: BackupId; value: Receipt }
  /** Lists the host's models, agent presets and tools. */
  'persona.choices': { args: NoArgs; value: PersonaChoices }
  /** Confirms the servers, skills and memories that a persona's file names. */
  'persona.confirm': { args: PersonaConfirm; value: Receipt }
  /** Returns one persona's file, or a ZIP of several. */
  'persona.export': { args: PersonaExport; value: Download }
  /** Reads agent files as personas, and tells what could not be mapped. */
  'persona.find': { args: PersonaFind; value: PersonaFinds }
  /** Returns every field of a persona. */
  'persona.get': { args: NameArgs; value: PersonaFile }
  /** Adds personas that `persona.find` returned. They start off. */
  'persona.import': { args: PersonaImport; value: Receipt }
  /** Lists the personas with their states in a layer. */
  'persona.list': { args: ListArgs; value: Page<PersonaRow> }
  /** Moves a persona to the recycle bin. */
  'persona.remove': { args: NameArgs; value: Receipt }
  /** Has a persona do a task for the calling conversation. */
  'persona.run': { args: PersonaRun; value: string }
  /** Lists the personas that are at work for a conversation. */
  'persona.runs': { args: PersonaRuns; value: Page<PersonaAtWork> }
  /** Creates, updates or renames a persona. A new one starts off. */
  'persona.save': { args: PersonaSave; value: Receipt }
  /** Stops one of them. */
  'persona.stop': { args: PersonaStop; value: Receipt }
  /** Tells which names in an allow or deny list match no tool. */
  'persona.unknownTools': { args: ToolCheck; value: Array<string> }
  /** Installs a plugin by its package name. */
  'plugin.add': { args: PluginAdd; value: Receipt }
  /** Lists the plugins that DSH has loaded. */
  'plugin.list': { args: PluginList; value: PluginPage }
  /** Switches one of the user's plugins on or off. */
  'plugin.switch': { args: PluginSwitch; value: Receipt }
  /** Writes a preset to the global AGENTS.md. */
  'preset.apply': { args: NameArgs; value: Receipt }
  /** Returns a preset's text. */
  'preset.get': { args: NameArgs; value: PromptText }
  /** Lists the prompt presets, and tells which one holds in a layer. */
  'preset.list': { args: ListArgs; value: PresetPage }
  /** Moves a preset that is not in use to the recycle bin. */
  'preset.remove': { args: NameArgs; value: Receipt }
  /** Makes a backup of AGENTS.md a preset, and applies it. */
  'preset.restoreBackup': { args: PromptBackupRestore; value: Receipt }
  /** Creates, updates or renames a prompt preset. */
  'preset.save': { args: PromptSave; value: Receipt }
  /** Tells what the global AGENTS.md holds, and lists its backups. */
  'preset.status': { args: NoArgs; value: GlobalPromptStatus }
  /** Returns the global AGENTS.md to before the first apply. */
  'preset.unapply': { args: NoArgs; value: Receipt }
  /** Chooses a layer's preset. For the global layer it applies or un-applies. */
  'preset.use': { args: PresetUse; value: Receipt }
  /** Lists the projects that have memories. */
  'project.list': { args: Paging; value: Page<ProjectRow> }
  /** Points a project's memories and set-up at the folder that it has moved to. */
  'project.move': { args: ProjectMove; value: Receipt }
  /** Imports a project's pack and enters its scene in that workspace. */
  'projectPack.accept': { args: ProjectAccept; value: MovingReceipt }
  /** Stops offering a project's pack until it changes. */
  'projectPack.decline': { args: ProjectLayer; value: Receipt }
  /** Tells whether a workspace's project has a pack, and the answer to it. */
  'projectPack.get': { args: ProjectLayer; value: ProjectPack }
  /** As `pack.preview`, for a project's pack. */
  'projectPack.preview': { args: ProjectLayer; value: PackPreview }
  /** Makes a proposed note a memory. */
  'proposal.keep': { args: ProposalKeep; value: Receipt }
  /** Lists the proposed notes, and the learned ones that have gone unused. */
  'proposal.list': { args: Paging; value: Inbox }
  /** Drops proposed notes, so that they are not proposed again. */
  'proposal.reject': { args: ProposalReject; value: Receipt }
  /** Lists the quick prompts with their texts and their states in a layer. */
  'quickPrompt.list': { args: ListArgs; value: Page<QuickPromptRow> }
  /** Moves a quick prompt to the recycle bin. */
  'quickPrompt.remove': { args: NameArgs; value: Receipt }
  /** Creates, updates or renames a quick prompt. A new one starts on. */
  'quickPrompt.save': { args: PromptSave; value: Receipt }
  /** Ranks the memories and past conversations that a layer may see for a question. */
  recall: { args: Recall; value: Recollection }
  /** Returns a stretch of a conversation that an agent may recall. */
  'recall.read': { args: ReadOn; value: SessionStretch | null }
  /** Uses a project's files for other agents, in that project alone. */
  'repository.accept': { args: ProjectAccept; value: MovingReceipt }
  /** Stops using or offering them, until their servers change. */
  'repository.decline': { args: ProjectLayer; value: Receipt }
  /** Brings what the user agreed to in step with the project's files. */
  'repository.follow': { args: ProjectLayer; value: null }
  /** Tells whether a project has files for other agents, and the answer to them. */
  'repository.get': { args: ProjectLayer; value: RepositoryOffer | null }
  /** Tells what a project's files for other agents would add and run. */
  'repository.preview': { args: ProjectLayer; value: RepositoryPreview }
  /** Saves what is on in a layer as a new scene. */
  'scene.capture': { args: SceneCapture; value: Receipt }
  /** Moves the scenes of one blank conversation to another. */
  'scene.carry': { args: SceneCarry; value: null }
  /** Copies a scene with its memories. */
  'scene.duplicate': { args: SceneMove; value: Receipt }
  /** Puts a layer in a scene, or adds one to those that it is in. */
  'scene.enter': { args: SceneEnter; value: Receipt }
  /** Lets a layer inherit the scene of outer layers again. */
  'scene.follow': { args: InLayer; value: Receipt }
  /** Saves the edits made in a layer into the scene that it entered. */
  'scene.keep': { args: SceneKeep; value: Receipt }
  /** Takes a layer out of its scene, entered or inherited. */
  'scene.leave': { args: SceneLeave; value: Receipt }
  /** Lists the scenes with their profiles and the layers that use them. */
  'scene.list': { args: Paging; value: Page<SceneRow> }
  /** Lists what the scenes name that does not exist in a layer. */
  'scene.missing': { args: InLayer; value: { [key in string]: Array<string> } }
  /** Tells what entering a scene would turn on and off. */
  'scene.preview': { args: SceneEnter; value: ScenePreview }
  /** Moves a scene and its memories to the recycle bin. */
  'scene.remove': { args: SceneRemove; value: Receipt }
  /** Renames a scene. Its memories and its users follow. */
  'scene.rename': { args: SceneMove; value: Receipt }
  /** Drops the edits made in a layer since it entered its scene. */
  'scene.reset': { args: InLayer; value: Receipt }
  /** Creates or updates a scene. `null` leaves a domain alone. */
  'scene.save': { args: SceneSave; value: Receipt }
  /** Takes every layer out of a scene. */
  'scene.vacate': { args: NameArgs; value: Receipt }
  /** Searches the text of conversations, memories and skills, the best first. */
  search: { args: Search; value: SearchResults }
  /** Archives conversations. */
  'session.archive': { args: SessionIds; value: SessionBatch }
  /** Deletes archived conversations for good. */
  'session.delete': { args: SessionIds; value: SessionBatch }
  /** Lists the transcripts at a path, or in other agents' folders. */
  'session.discover': { args: TranscriptSearch; value: FoundTranscripts }
  /** Deletes uploaded transcripts. */
  'session.dropUploads': { args: UploadIds; value: null }
  /** Returns conversations as Markdown or JSONL. */
  'session.export': { args: SessionExport; value: ExportedSessions }
  /** Writes conversations of any size into a folder. */
  'session.exportTo': { args: SessionExportTo; value: WrittenSessions }
  /** Returns a stretch of a conversation's messages. */
  'session.get': { args: SessionGet; value: SessionStretch }
  /** Turns transcripts into conversations. */
  'session.import': { args: SessionImport; value: SessionImportReport }
  /** Brings the search index up to date, and waits for it. */
  'session.index': { args: NoArgs; value: null }
  /** Lists conversations, the latest first. */
  'session.list': { args: SessionList; value: SessionPage }
  /** Returns the beginning of a transcript. */
  'session.previewImport': { args: TranscriptPath; value: TranscriptOpening }
  /** Lists the folders that conversations were held in. */
  'session.projects': { args: Paging; value: Page<SessionProject> }
  /** Makes a project's folder a workspace again. */
  'session.register': { args: SessionRegister; value: Receipt }
  /** Takes conversations out of the archive. */
  'session.restore': { args: SessionIds; value: SessionBatch }
  /** Finishes deferred work and applies the retention. */
  'session.upkeep': { args: SessionUpkeep; value: null }
  /** Receives a transcript, a piece at a time. */
  'session.upload': { args: TranscriptPiece; value: UploadedTranscript }
  /** Returns every setting. */
  'settings.get': { args: NoArgs; value: Settings }
  /** Changes the given settings and keeps the others. */
  'settings.set': { args: SettingsChange; value: Receipt }
  /** Fetches the repositories of git imports, and returns what changed. */
  'skill.check': { args: SkillCheck; value: Page<SkillUpdate> }
  /** Copies a skill of another source into the library. */
  'skill.copy': { args: SkillRef; value: Receipt }
  /** Returns skills as a ZIP file. */
  'skill.export': { args: SkillExport; value: SkillArchive }
  /** Tells whether an agent's skills have changed. */
  'skill.fingerprint': { args: SkillRecheck; value: string | null }
  /** Returns a skill's text, files and other copies. */
  'skill.get': { args: SkillRef; value: SkillDetail }
  /** Copies skills from a folder, a file or a git URL into the library. */
  'skill.import': { args: SkillImport; value: SkillsImported }
  /** Tells that none of an agent's skills was edited by hand. */
  'skill.isUnedited': { args: SkillHolder; value: boolean }
  /** Lists every copy of every skill, by source, with its state in a layer. */
  'skill.list': { args: SkillList; value: SkillPage }
  /** Reads the instructions of a skill that Toolroom serves. */
  'skill.load': { args: SkillLoad; value: LoadedSkill | null }
  /** Tells for some agents at once whether their menus of skills have changed. */
  'skill.menus': { args: SkillViewers; value: Array<string> }
  /** Chooses which source's copy of a shared name is used. */
  'skill.prefer': { args: SkillPrefer; value: Receipt }
  /** Moves a skill of DSH's or the library to the recycle bin. */
  'skill.remove': { args: SkillRef; value: Receipt }
  /** Records the skills that the host and its plugins provide. */
  'skill.report': { args: ProvidedReport; value: boolean }
  /** Creates, edits or renames a skill in the library. */
  'skill.save': { args: SkillSave; value: Receipt }
  /** Tells the shim how to override the host's list for an agent. */
  'skill.serve': { args: SkillViewer; value: SkillOverrides }
  /** Sets a skill's tags, without touching its file. */
  'skill.tag': { args: SkillTag; value: Receipt }
  /** Applies the update that skill.check showed, keeping local edits. */
  'skill.update': { args: SkillUpdateApply; value: Receipt }
  /** Adds a folder of skills as a source. */
  'skillSource.add': { args: SkillSourceAdd; value: SkillSourceAdded }
  /** Scans the sources, and lists them with their problems and tags. */
  'skillSource.list': { args: ListArgs; value: SkillSources }
  /** Stops using a source. Its files stay, and it can be restored. */
  'skillSource.remove': { args: SkillSourceRemove; value: Receipt }
  /** Uses a removed source again. */
  'skillSource.restore': { args: SkillSourceRestore; value: Receipt }
  /** Imports a snapshot, with its switches and settings. */
  'snapshot.apply': { args: PackApply; value: MovingReceipt }
  /** Packs the whole toolroom, without secrets. */
  'snapshot.export': { args: SnapshotExport; value: PackExported }
  /** Packs the whole toolroom, with its secrets in clear. */
  'snapshot.exportWithSecrets': { args: SnapshotExport; value: PackExported }
  /** Blocks items, so that they are off whatever any layer says, or lifts that. */
  'switch.block': { args: SwitchBlock; value: Receipt }
  /** Lists a kind's items with their states in a layer. */
  'switch.list': { args: SwitchList; value: Page<SwitchRow> }
  /** Switches items on, off, on demand or always loaded in a layer, or lets them inherit. */
  'switch.set': { args: SwitchSet; value: Receipt }
  /** Sets switches everywhere, in place of a layer's own. */
  'switch.widen': { args: SwitchSet; value: Receipt }
  /** Lists what has changed at the sources of imported things. */
  'update.check': { args: UpdateCheck; value: Updates }
  /** Counts a use of a tool, a skill or a persona. */
  'usage.record': { args: ToolUse; value: null }
  /** Records what the provider reported of a request. */
  'usage.request': { args: ReportedUsage; value: null }
}

/** What the core asks of the live host, through the shim. */
export interface Tasks {
  'commands.refresh': { args: RefreshCommands; value: null }
  'consent.ask': { args: ShowCard; value: ConsentAnswer }
  'consent.policy': { args: ReadPolicy; value: ApprovalPolicy }
  'consent.question': { args: AskQuestion; value: QuestionChoice }
  'host.probe': { args: ProbeHost; value: HostProbe }
  'job.abort': { args: AbortJob; value: null }
  'learning.ask': { args: AskModel; value: string }
  'mcp.credentials': { args: ReadCredentials; value: { [key in string]: string } }
  'mcp.evaluate': { args: EvaluateRow; value: JsonValue }
  'mcp.restartRow': { args: RestartRow; value: null }
  'mcp.watchLater': { args: WatchServers; value: null }
  'patch.confirm': { args: ConfirmPatch; value: PatchFault | null }
  'plugins.install': { args: InstallPlugin; value: ManagedChange }
  'plugins.lacking': { args: ListLacking; value: Array<string> }
  'plugins.loaded': { args: DescribeLoader; value: PluginLoader }
  'plugins.switch': { args: SwitchPlugin; value: ManagedChange }
  'plugins.switchBundle': { args: SwitchBundle; value: ManagedChange }
  'plugins.tryBoot': { args: TryBoot; value: string | null }
  'session.activity': { args: ReadActivity; value: SessionActivity }
  'session.append': { args: AppendEvents; value: null }
  'session.attach': { args: AttachSessions; value: null }
  'session.close': { args: CloseLog; value: null }
  'session.indexLater': { args: IndexLater; value: null }
  'session.isAnyOpen': { args: IsAnyOpen; value: boolean }
  'session.locate': { args: LocateLog; value: LogPlace }
  'session.registry': { args: ReadRegistry; value: SessionRegistry | null }
  'session.remove': { args: RemoveSession; value: boolean }
  'session.setArchived': { args: SetArchived; value: null }
  'skills.read': { args: ReadSkill; value: string | null }
  'skills.survey': { args: SurveySkills; value: null }
  'subagent.choices': { args: ListChoices; value: PersonaChoices }
  'subagent.parent': { args: DescribeParent; value: SubagentParent }
  'subagent.run': { args: RunSubagent; value: SubagentOutcome }
  'subagent.running': { args: ListRuns; value: Array<string> }
  'subagent.start': { args: StartSubagent; value: string }
  'subagent.stop': { args: StopRun; value: null }
  'tools.global': { args: ListGlobalTools; value: Array<string> }
}

export type OpName = keyof Operations
export type Args<Op extends OpName> = Operations[Op]['args']
export type Value<Op extends OpName> = Operations[Op]['value']
export type Reply<T> = { ok: true; value: T } | { ok: false; error: Failure }

export type AbortJob = { id: string }

export type AccessInfo = { state: TokenState; source: TokenSource | null }

export type AccessPass = {
  /**
   * Sent as the header `x-toolroom-pass`. There is none while no token is in force.
   */
  pass: string | null
}

export type AccessRemove = { current?: string }

export type AccessSet = { token: string; current?: string }

export type AccessSwitch = { on: boolean; current?: string }

export type Actor = 'panel' | 'menu' | 'model' | 'script' | 'cli' | 'shim'

export type Advice = {
  kind: AdviceKind
  count: number
  tokens: number
  text: Sentence
  /**
   * What following it does, for a button.
   */
  action: Sentence
}

export type AdviceKind = 'tools' | 'skills' | 'memories' | 'personas'

/**
 * What only the live host knows about an agent.
 */
export type AgentFacts = {
  /**
   * The tools that the agent would have without Toolroom.
   */
  hostTools: Array<string>
  agentPreset?: string
  toolFormat?: ToolFormat
}

export type AgentPresetFile = { id: string; yaml: string }

export type Allowance = 'unlimited' | number

export type AppendEvents = { header: NewSession; events: Array<JsonValue> }

export type ApprovalPolicy = {
  /**
   * The host would refuse without showing a card.
   */
  neverAsks: boolean
  sandbox?: string | null
}

export type ApprovalRule = 'ask' | 'allow' | 'inherit'

export type ApprovalSet = {
  layer?: LayerRef
  /**
   * `server/tool`, or `server` for each of its tools that has no rule of its own.
   */
  ids: Array<string>
  rule: ApprovalRule
}

/**
 * One call to the model that the conversation last used, outside its log. It gives the answer's text.
 */
export type AskModel = { system: string; prompt: string; maxTokens: number }

/**
 * A question, which the host puts to the user even under full access.
 */
export type AskQuestion = { question: [string, string]; options: Array<[string, string]> }

export type AttachSessions = { workspace: string; ids: Array<string> }

export type BackupId = { id: string }

export type BackupIds = {
  /**
   * All of them if omitted.
   */
  ids?: Array<string>
}

export type BinList = {
  kind?: string
  /**
   * Only the entries that a retention of this many days would delete now.
   */
  expiredAfterDays?: number
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

/**
 * The entries' `ids`, or `all`.
 */
export type BinPurge = { ids?: Array<string>; all?: boolean }

/**
 * An entry's `id`, or a `kind` and a `name` for the newest such entry.
 */
export type BinRestore = { id?: string; kind?: string; name?: string }

export type BinRow = {
  id: string
  kind: string
  /**
   * What its kind is called.
   */
  noun: Sentence
  name: string
  /**
   * Milliseconds since 1970.
   */
  deletedAt: number
  expiresAt: number | null
  files: number
}

export type BudgetSet = {
  layer?: LayerRef
  /**
   * `null` inherits, in the end 8,000. `"unlimited"` sends everything.
   */
  tokens: Allowance | null
}

export type BudgetState = {
  tokens: Allowance
  /**
   * `null` for the usual allowance.
   */
  setIn: LayerId | null
  /**
   * It was set in the first release, and counts MCP tools alone.
   */
  isForToolsOnly: boolean
  spent: number
  /**
   * Memories, prompts, notes, and what is always loaded or was loaded by a search.
   */
  onTop: number
  /**
   * The servers that it keeps on demand, wholly or in part.
   */
  moved: Array<string>
}

export type BundleMember = { kind: Kind; id: string; state: State }

export type BundleRow = {
  name: string
  members: Array<BundleMember>
  description: string
  version: string
  /**
   * A git URL, a folder, or the plugin's name in another agent. An import from there updates it.
   */
  source: string
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type CalledByName = { session: string; tool: string; arguments: JsonValue }

export type Caller = {
  actor: Actor
  /**
   * The conversation that the call comes from.
   */
  session?: string
  /**
   * The conversation that a page has open, or an empty text. Receipts call no other one "this conversation".
   */
  viewing?: string
  language?: Language
  /**
   * The access token, as the caller gave it.
   */
  token?: string
  /**
   * What a browser got for the token from `access.signIn`.
   */
  pass?: string
  /**
   * A person typed a confirmation at the terminal.
   */
  confirmed?: boolean
  /**
   * A name of the caller's choice, under which it can follow and cancel the operation.
   */
  job?: string
}

export type Capability = { id: string; title: Sentence; support: Support; reason: Sentence }

export type CatalogFormat = 'mcp-registry' | 'modelscope' | 'skills-sh' | 'claude-marketplace'

export type CatalogHit = {
  /**
   * The `catalogId` of an import.
   */
  id: string
  kind: CatalogKind
  name: string
  description: Sentence
  source: string
  publisher: string
  version: string
  needs: Array<CatalogNeed>
}

export type CatalogItem = {
  kind: ItemKind
  id: string
  title: string
  note: string
  /**
   * A skill's source, or a memory's scene.
   */
  group: string
  state: State
  /**
   * A server that is wanted but has failed.
   */
  isDown: boolean
}

export type CatalogKind = 'mcp' | 'skill' | 'bundle' | 'scene'

export type CatalogNeed = {
  what: Sentence
  /**
   * Whether this machine has it. `null` for a key or a sign-in.
   */
  isHere: boolean | null
}

export type CatalogResults = {
  items: Array<CatalogHit>
  /**
   * One for each catalogue that failed.
   */
  problems: Array<Sentence>
}

export type CatalogSearch = {
  /**
   * Without words, the built-in list is all that is shown.
   */
  query: string
  kinds?: Array<CatalogKind>
  /**
   * URLs of catalogues, and `built-in`. By default, all that are on.
   */
  sources?: Array<string>
  /**
   * Asks no catalogue, and looks only at what they answered before.
   */
  offline?: boolean
  /**
   * For each catalogue. The default is 50.
   */
  limit?: number
}

export type CatalogSource = {
  url: string
  format: CatalogFormat
  isOn: boolean
  /**
   * The user added it.
   */
  isCustom: boolean
}

export type CatalogSourceAdd = { url: string; format: CatalogFormat }

export type CatalogSourceRemove = { url: string }

export type CatalogSourceSwitch = { url: string; on: boolean }

export type ChatSurfaces = {
  toolsMenu: boolean
  quickPrompts: boolean
  chip: boolean
  sceneCommand: boolean
  skillCommands: boolean
}

export type CheckLevel = 'ok' | 'warn' | 'error' | 'unknown'

export type ChipInfo = {
  scenes: Array<CatalogItem>
  /**
   * It differs from every one of `scenes` if that scene is gone.
   */
  scene: string | null
  /**
   * All that hold, in the order in which they were entered, and those of outer layers that decide the rest.
   */
  entered: Array<string>
  beneath: Array<string>
  /**
   * How many edits are unsaved.
   */
  edits: number
  /**
   * What the first message matched, while no scene is entered.
   */
  suggestion: string | null
  /**
   * The personas that are at work for this conversation.
   */
  runs: Array<PersonaAtWork>
  /**
   * This layer is locked, or one around it.
   */
  locked: boolean
  lockedIn: LayerId | null
  /**
   * The lock is this layer's own, so its scene cannot change.
   */
  isFixed: boolean
  /**
   * What is held back because Toolroom cannot tell what is on, and what to do.
   */
  heldBack: Sentence | null
  /**
   * The servers that are wanted here but have failed.
   */
  down: Array<string>
  /**
   * How many proposed notes wait for the user.
   */
  proposals: number
}

/**
 * What a caller must prove. Each level includes those before it.
 */
export type Clearance = 'open' | 'guarded' | 'sensitive' | 'reveal'

export type CliFindings = {
  /**
   * Milliseconds since 1970.
   */
  probedAt: number
  version: string | null
  /**
   * Only a skill's `cli-state` script can tell.
   */
  updateDue: boolean | null
  apiKey: KeyState | null
  /**
   * What that script says, for a tool that it keeps outside `PATH`.
   */
  installed: boolean | null
  path: string | null
  subcommands: Array<string>
  problem: string | null
}

export type CliOrigin = 'well-known' | 'registered' | 'skill'

export type CliRef = {
  name: string
  /**
   * Its project's skills may wrap the tool.
   */
  layer?: LayerRef
}

export type CliRow = {
  name: string
  command: string
  note: string
  keyVariable: string
  origin: CliOrigin
  /**
   * The skill that wraps it.
   */
  skill: string | null
  path: string | null
  installed: boolean
  /**
   * Switching it on tells the model of it.
   */
  canAnnounce: boolean
  apiKey: KeyState | null
  /**
   * What a probe may run.
   */
  probeCommands: Array<string>
  /**
   * What the last probe of those commands found.
   */
  probe: CliFindings | null
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type CliSave = {
  name: string
  /**
   * Its name so far, to rename it.
   */
  from?: string
  /**
   * Refuses to change an entry that exists.
   */
  isNew?: boolean
  /**
   * A program's name or full path. At first it is the same as `name`.
   */
  command?: string
  /**
   * The model reads it beside the command.
   */
  note?: string
  /**
   * The name of the environment variable that holds its API key.
   */
  keyVariable?: string
}

export type CloseLog = { id: string }

export type ClosedAgent = { session: string }

export type CommandResume = { session: string }

export type CommandRun = { session: string; workspace?: string; name: string; input?: string }

/**
 * Waits until the host has loaded its patch files, and tells what went wrong, if anything did.
 */
export type ConfirmPatch = { expected: Array<Expectation>; files: Array<string> }

export type ConsentAnswer = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'

export type ContextCosts = { layer?: LayerRef; kind: Kind }

export type ContextDue = {
  messages: Array<string>
  /**
   * The host's instruction texts as they should enter, in the order given. An empty one stays out.
   */
  instructions: Array<string>
  admitsSkills: boolean
  /**
   * The text with which the host's catalog of skills should enter.
   */
  catalog: string | null
}

export type ContextItem = {
  kind: Kind
  id: string
  tokensWhenOn: number
  /**
   * It is on, and the allowance keeps it on demand. For a server, that holds for some of its tools.
   */
  isDeferred: boolean
  /**
   * It is on demand, and a search has loaded it here.
   */
  isLoaded: boolean
  /**
   * Counted, in UTF-8.
   */
  bytes: number
  /**
   * Estimated.
   */
  tokens: number
  uses: number
  /**
   * In the last 30 days.
   */
  recentUses: number
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type ContextOverview = {
  layer: LayerId
  /**
   * All that Toolroom manages. The host's own prompt and tools, and the chat itself, come on top.
   */
  total: ContextSize
  /**
   * Those that cost anything.
   */
  parts: Array<ContextPart>
  /**
   * Costliest first.
   */
  items: Array<ContextItem>
  itemCount: number
  /**
   * Each domain's message, exactly as it is sent.
   */
  messages: Array<InjectedMessage>
  advice: Array<Advice>
  budget: BudgetState
  /**
   * Estimated tokens that each request is spared by what is on demand.
   */
  saved: number
  /**
   * Of a conversation, as the provider reported them.
   */
  requests: Array<ContextRequestUsage>
}

export type ContextPart = {
  part: string
  title: Sentence
  /**
   * Counted, in UTF-8.
   */
  bytes: number
  /**
   * Estimated.
   */
  tokens: number
}

export type ContextRequest = {
  session: string
  /**
   * Oldest first.
   */
  sent: Array<SentMessage>
  /**
   * The host's own instruction texts that are about to enter the conversation.
   */
  instructions: Array<HostInstructions>
  catalog?: HostCatalog
  /**
   * What the user has just said.
   */
  said?: string
}

export type ContextRequestUsage = {
  /**
   * All the tokens that were sent, of which `cached` came from the provider's cache.
   */
  input: number
  cached: number
  output: number
  /**
   * If it missed the cache after a change of ours, that change.
   */
  cause: Sentence | null
}

export type ContextSize = {
  /**
   * Counted, in UTF-8.
   */
  bytes: number
  /**
   * Estimated.
   */
  tokens: number
}

export type ContextTotal = { layer?: LayerRef; scene?: string }

export type ContextTrim = {
  layer?: LayerRef
  kind: AdviceKind
  /**
   * Follows it globally, so that later conversations gain too, and in the layer for what only that has on.
   */
  everywhere?: boolean
}

export type ConversationSweep = {
  /**
   * One whose turn has just ended. Without it, all that have a layer.
   */
  session?: string
}

/**
 * A state, and who decided it.
 */
export type Decision = {
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type Depth = 'global' | 'workspace' | 'conversation'

export type DescribeLoader = Record<symbol, never>

export type DescribeParent = Record<symbol, never>

export type Diagnosis = {
  /**
   * No check found an error.
   */
  healthy: boolean
  version: string
  checks: Array<DoctorCheck>
}

export type DiagnosticsReport = {
  /**
   * Markdown.
   */
  text: string
}

export type DoctorArgs = {
  /**
   * Also connects to each server that is on.
   */
  probe?: boolean
}

export type DoctorCheck = { id: string; level: CheckLevel; title: Sentence; detail: Sentence }

export type Download = { name: string; base64: string }

export type EjectPlan = {
  patchFile: string
  /**
   * They become rows of the patch file.
   */
  servers: Array<EjectedServer>
  /**
   * Existing rows that are enabled or disabled to match their switches.
   */
  rows: Array<Sentence>
  skillsFolder: string
  skills: Array<string>
  leftBehind: Array<Sentence>
  /**
   * What to run next.
   */
  removeCommand: string
}

export type EjectReceipt = {
  summary: Sentence
  patchFile: string
  /**
   * They become rows of the patch file.
   */
  servers: Array<EjectedServer>
  /**
   * Existing rows that are enabled or disabled to match their switches.
   */
  rows: Array<Sentence>
  skillsFolder: string
  skills: Array<string>
  leftBehind: Array<Sentence>
  /**
   * What to run next.
   */
  removeCommand: string
}

export type EjectedServer = {
  name: string
  /**
   * The names of the secrets that its row holds in clear.
   */
  secrets: Array<string>
}

/**
 * The items that a persona gets even where its parent has them off. Kept under its name, it is what the user confirmed.
 */
export type Equipment = { [key in Kind]?: Array<string> }

export type ErrorCode =
  | 'access.agent'
  | 'access.closed'
  | 'access.confirm'
  | 'access.corrupt'
  | 'access.current'
  | 'access.forbidden'
  | 'access.needed'
  | 'access.none'
  | 'access.supplied'
  | 'access.throttled'
  | 'access.wrong'
  | 'addon.missing'
  | 'archive.failed'
  | 'archive.invalid'
  | 'args.invalid'
  | 'bin.missing'
  | 'bin.taken'
  | 'bin.user-only'
  | 'catalog.down'
  | 'catalog.missing'
  | 'cli.missing'
  | 'cli.not-installed'
  | 'command.off'
  | 'command.unknown'
  | 'config.ignored'
  | 'consent.refused'
  | 'consent.unavailable'
  | 'data.invalid'
  | 'file.changed'
  | 'file.linked'
  | 'file.not-text'
  | 'folder.missing'
  | 'git.failed'
  | 'git.invalid'
  | 'git.missing'
  | 'git.moved-on'
  | 'git.timeout'
  | 'host.failed'
  | 'host.gone'
  | 'host.needed'
  | 'http.invalid'
  | 'http.method'
  | 'http.refused'
  | 'import.unknown'
  | 'internal.panic'
  | 'io'
  | 'item.missing'
  | 'job.cancelled'
  | 'layer.locked'
  | 'layer.unknown'
  | 'limit.exceeded'
  | 'limits.held-back'
  | 'mcp.archived'
  | 'mcp.exited'
  | 'mcp.failed'
  | 'mcp.hosted'
  | 'mcp.http'
  | 'mcp.incomplete'
  | 'mcp.invalid'
  | 'mcp.masked'
  | 'mcp.missing'
  | 'mcp.needs-file'
  | 'mcp.needs-value'
  | 'mcp.needs-variable'
  | 'mcp.needs-workspace'
  | 'mcp.no-folder'
  | 'mcp.no-hints'
  | 'mcp.refused'
  | 'mcp.no-row'
  | 'mcp.not-connected'
  | 'mcp.not-found'
  | 'mcp.not-runnable'
  | 'mcp.off'
  | 'mcp.patch-only'
  | 'mcp.protocol'
  | 'mcp.read-only'
  | 'mcp.secrets-again'
  | 'mcp.sign-in'
  | 'mcp.store-only'
  | 'mcp.taken'
  | 'mcp.timeout'
  | 'mcp.unreachable'
  | 'mcp.unreadable'
  | 'memory.conflict'
  | 'memory.exists'
  | 'memory.missing'
  | 'memory.none-found'
  | 'memory.not-text'
  | 'memory.shadowed'
  | 'migrate.damaged'
  | 'name.clash'
  | 'name.invalid'
  | 'name.reserved'
  | 'name.taken'
  | 'op.unknown'
  | 'pack.changed'
  | 'pack.invalid'
  | 'pack.kind'
  | 'pack.newer'
  | 'pack.other-scene'
  | 'pack.none'
  | 'pack.occupied'
  | 'patch.duplicate'
  | 'patch.empty'
  | 'patch.encoding'
  | 'patch.invalid'
  | 'patch.layout'
  | 'patch.missing'
  | 'patch.nameless'
  | 'patch.not-loaded'
  | 'patch.rejected'
  | 'patch.syntax'
  | 'persona.missing'
  | 'persona.no-parent'
  | 'persona.off'
  | 'persona.unreadable'
  | 'plugin.busy'
  | 'plugin.exists'
  | 'plugin.failed'
  | 'plugin.install'
  | 'plugin.manifest'
  | 'plugin.missing'
  | 'plugin.needed'
  | 'plugin.notBundle'
  | 'plugin.off'
  | 'plugin.readOnly'
  | 'plugin.stopsBoot'
  | 'plugin.overridden'
  | 'plugin.refused'
  | 'plugin.stuck'
  | 'plugin.twice'
  | 'plugin.waiting'
  | 'preset.in-use'
  | 'preset.not-applied'
  | 'prompt.missing'
  | 'scene.exists'
  | 'scene.in-use'
  | 'scene.missing'
  | 'scene.not-entered'
  | 'scene.out-of-scope'
  | 'secrets.corrupt'
  | 'secrets.missing'
  | 'session.format'
  | 'session.missing'
  | 'session.noFiles'
  | 'session.notArchived'
  | 'session.workspace'
  | 'shim.failed'
  | 'skill.gone'
  | 'skill.missing'
  | 'skill.moved-on'
  | 'skill.no-files'
  | 'skill.none-found'
  | 'skill.not-git'
  | 'skill.off'
  | 'skill.read-only'
  | 'skill.source-fixed'
  | 'skill.source-missing'
  | 'skill.taken'
  | 'skill.unreadable'
  | 'store.busy'
  | 'store.copy-lost'
  | 'store.corrupt'
  | 'store.failed'
  | 'store.lost'
  | 'store.newer'
  | 'store.replaced'
  | 'store.restored'
  | 'store.unwritable'
  | 'scene.several'
  | 'switch.idle'
  | 'switch.blocked'
  | 'tool-set.missing'
  | 'tool.off'
  | 'transcript.empty'
  | 'transcript.subagent'
  | 'transcript.unknown'
  | 'transcript.unreadable'
  | 'undo.changed'
  | 'undo.nothing'

export type EvaluateRow = { config: JsonValue }

/**
 * What the host's entry with this id must come to look like. Absent fields may be anything.
 */
export type Expectation = { id: string; exists: boolean | null; disabled: boolean | null; config: JsonValue | null }

export type ExportedSession = { name: string; text: string }

export type ExportedSessions = { files: Array<ExportedSession>; zip: Download | null }

export type Failure = { code: ErrorCode; message: Sentence }

export type FindArgs = { layer?: LayerRef; query: string }

export type FindKind = 'mcp' | 'skill' | 'persona' | 'transcript' | 'memory'

export type Finding = {
  /**
   * The panel's tab that holds it.
   */
  tab: string
  title: string
  note: string
  /**
   * The item that it is a part of.
   */
  within: string | null
}

export type Findings = {
  items: Array<Finding>
  /**
   * How many more each tab has.
   */
  more: { [key in string]: number }
  /**
   * Why a domain could not be searched. The others still are.
   */
  problems: Array<Failure>
}

export type FirstMessage = { session: string; said: string }

export type FolderList = {
  /**
   * The user's home folder if left out.
   */
  path?: string
}

export type FolderView = {
  path: string
  parent: string | null
  /**
   * Name and path of the first 2,000.
   */
  folders: Array<[string, string]>
}

export type FoundTranscript = {
  path: string
  format: TranscriptFormat
  /**
   * How many the file holds. The title is the first one's.
   */
  conversations: number
  title: string
  folder: string | null
  bytes: number
  modifiedAt: number
  /**
   * This file was imported, and has not grown since.
   */
  isImported: boolean
}

export type FoundTranscripts = {
  /**
   * One for each file or folder that could not be read.
   */
  problems: Array<Sentence>
  total: number
  items: Array<FoundTranscript>
}

export type GitRemote = {
  url: string
  /**
   * A branch or a tag. Without one, the default branch.
   */
  branch: string | null
  /**
   * The part of the repository to read. Empty for all of it.
   */
  folder: string
}

export type GlobalPromptStatus = {
  path: string
  /**
   * `null` if there is no file.
   */
  body: string | null
  applied: string | null
  /**
   * The file was changed or deleted since the preset was applied.
   */
  isHandEdited: boolean
  /**
   * The preset's own file was changed since.
   */
  isOutdated: boolean
  backups: Array<PromptBackup>
}

export type Health = {
  version: string
  problems: Array<Failure>
  /**
   * Nothing can be read, and only a backup or `health.startAfresh` helps.
   */
  isLost: boolean
}

export type HeldContext = {
  session: string
  sent: Array<SentMessage>
  /**
   * The user has just said something.
   */
  isSpoken?: boolean
}

export type HeldPlan = { session: string; version: number }

export type HoldingBack = {
  session: string
  /**
   * `null` once it has its own set again.
   */
  cause: string | null
}

/**
 * The host's latest catalog of skills.
 */
export type HostCatalog = {
  /**
   * Names and descriptions.
   */
  entries: Array<[string, string]>
  /**
   * Its text, if it is about to enter the conversation.
   */
  entering?: string
}

export type HostChoice = { id: string; name: string }

export type HostCopies = { count: number }

export type HostGet = {
  /**
   * What the browser found. Without it, the capabilities of the page are left out.
   */
  pageFeatures?: Array<string>
}

export type HostInfo = {
  hostVersion: string | null
  nodeVersion: string
  version: string
  dataDir: string
  capabilities: Array<Capability>
}

/**
 * One text of a message from the host's instruction loader.
 */
export type HostInstructions = {
  text: string
  /**
   * The files that the message covers.
   */
  paths: Array<string>
}

export type HostModel = { provider: HostChoice; model: HostChoice; efforts: Array<HostChoice> }

export type HostProbe = { version?: string | null; node: string; features: Array<string> }

export type HostRow = {
  id: string
  name: string
  disabled: boolean
  /**
   * As written, with its expressions. `null` for a server that no row of the loader names.
   */
  config: JsonValue
}

export type HostRows = { rows: Array<HostRow> }

export type HostStart = {
  token?: string
  tokenSource?: TokenSource
  /**
   * Keys of the config that are unknown, or whose values cannot be used.
   */
  ignoredKeys?: Array<string>
}

export type HostWorkspace = { path: string; title: string }

export type ImportApply = {
  /**
   * Switches the imported servers on, and all that is in an imported plugin.
   */
  turnOn?: boolean
  /**
   * All that is added starts off, apart from in these layers. They enter a starter scene.
   */
  onlyIn?: Array<LayerRef>
  /**
   * The folder in which transcripts become conversations. By default, the one that each names.
   */
  workspace?: string
  skipTranscripts?: boolean
  /**
   * Several files, in place of `file`.
   */
  files?: Array<Upload>
  /**
   * Looks for this kind alone, and takes a single file for it whatever its name. For personas, no source means the
   * folders of other agents.
   */
  kind?: FindKind
  /**
   * Whose project is searched along with those folders.
   */
  layer?: LayerRef
  /**
   * `project-dsh` keeps skills in the project of `layer`, instead of the library.
   */
  skillSource?: string
  /**
   * Where memories that are in no folder go. The default is `global`.
   */
  scene?: string
  /**
   * What has a taken name is added under a numbered one, instead of being skipped.
   */
  numberTaken?: boolean
  /**
   * An item of `catalog.search`, in place of any other source.
   */
  catalogId?: string
  /**
   * A file, a ZIP, a folder or a git URL.
   */
  path?: string
  text?: string
  file?: Upload
  /**
   * From the preview of a git URL, so that a later commit is not imported in its place.
   */
  commit?: string
  /**
   * The items to import, by the ids in the preview. By default, all that is new.
   */
  ids?: Array<string>
  /**
   * Values for what servers ask, by the server's id or name in the preview, and then by key or label.
   */
  secrets?: { [key in string]: { [key in string]: string } }
}

export type ImportFinding = {
  kind: ImportFindingKind
  file: string
  /**
   * From 1.
   */
  line: number
  message: Sentence
}

export type ImportFindingKind =
  'hidden-characters' | 'piped-download' | 'key-files' | 'secrecy' | 'executable' | 'imitation'

export type ImportPlan = {
  /**
   * How many transcripts would become conversations.
   */
  transcripts: number
  /**
   * The one that was read, for a git URL.
   */
  commit: string | null
  items: Array<MovedItem>
  notes: Array<Sentence>
  problems: Array<Sentence>
}

export type ImportPreview = {
  mcp: Array<ServerPreview>
  skills: Array<NamedFind>
  personas: Array<NamedFind>
  transcripts: Array<TranscriptPreview>
  /**
   * Plugins. Their members are in the other lists too.
   */
  bundles: Array<NamedFind>
  problems: Array<ImportProblem>
  notes: Array<Sentence>
  findings: Array<ImportFinding>
}

export type ImportProblem = { message: Sentence }

export type ImportReceipt = {
  /**
   * The conversations that the transcripts became. Undo does not remove them.
   */
  sessions: Array<string>
  summary: Sentence
  /**
   * How many items were added or updated.
   */
  added: number
  items: Array<MovedItem>
  notes: Array<Sentence>
  problems: Array<Sentence>
}

export type ImportSource = {
  /**
   * Several files, in place of `file`.
   */
  files?: Array<Upload>
  /**
   * Looks for this kind alone, and takes a single file for it whatever its name. For personas, no source means the
   * folders of other agents.
   */
  kind?: FindKind
  /**
   * Whose project is searched along with those folders.
   */
  layer?: LayerRef
  /**
   * `project-dsh` keeps skills in the project of `layer`, instead of the library.
   */
  skillSource?: string
  /**
   * Where memories that are in no folder go. The default is `global`.
   */
  scene?: string
  /**
   * What has a taken name is added under a numbered one, instead of being skipped.
   */
  numberTaken?: boolean
  /**
   * An item of `catalog.search`, in place of any other source.
   */
  catalogId?: string
  /**
   * A file, a ZIP, a folder or a git URL.
   */
  path?: string
  text?: string
  file?: Upload
  /**
   * From the preview of a git URL, so that a later commit is not imported in its place.
   */
  commit?: string
}

export type ImportedSession = {
  id: string
  /**
   * `false` if this transcript had been imported before: `id` is that conversation.
   */
  isNew: boolean
  /**
   * How many texts were over 1 MiB, and were cut with a note.
   */
  cuts: number
}

export type InLayer = { layer?: LayerRef }

export type Inbox = {
  /**
   * The learned notes that no conversation has been given for 90 days.
   */
  unused: Array<UnusedNote>
  total: number
  items: Array<ProposalRow>
}

/**
 * Has the shim call `session.index` in the background.
 */
export type IndexLater = Record<symbol, never>

/**
 * Counted in conversations.
 */
export type IndexProgress = { done: number; total: number }

export type InjectedMessage = { domain: string; title: Sentence; text: string }

export type InjectionChange = {
  domains?: { [key in string]: boolean }
  /**
   * Inject even under an agent preset such as `minimal`.
   */
  forced?: boolean
}

export type InjectionInfo = { domains: { [key in string]: boolean }; forced: boolean }

export type InstallPlugin = { spec: string }

export type IsAnyOpen = { ids: Array<string> }

export type ItemCost = {
  /**
   * In a request now.
   */
  tokens: number
  tokensWhenOn: number
  /**
   * The allowance keeps it, or some of it, on demand.
   */
  isDeferred: boolean
  uses: number
  /**
   * In the last 30 days.
   */
  recentUses: number
}

export type ItemKind =
  | 'bundle'
  | 'mcp'
  | 'mcp-tool'
  | 'mcp-approval'
  | 'skill'
  | 'skill-source'
  | 'memory'
  | 'persona'
  | 'preset'
  | 'quick-prompt'
  | 'cli'
  | 'model-tool'
  | 'scene'

export type JobId = { id: string }

export type JobState = {
  done: number
  /**
   * 0 while it is not known.
   */
  total: number
  step: Sentence
  /**
   * It changes something, so its caller should wait to hear how far it got.
   */
  writes: boolean
  isCancelled: boolean
}

export type JournalEntry = {
  id: number
  /**
   * Milliseconds since 1970.
   */
  at: number
  op: string
  actor: string
  session: string | null
  layer: LayerId | null
  summary: Sentence
  canUndo: boolean
  undoes: number | null
  undoneBy: number | null
}

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null

export type KeyState = 'present' | 'missing' | 'invalid'

export type Kind =
  | 'bundle'
  | 'mcp'
  | 'mcp-tool'
  | 'mcp-approval'
  | 'skill'
  | 'skill-source'
  | 'memory'
  | 'persona'
  | 'quick-prompt'
  | 'cli'
  | 'model-tool'

export type KnownTool = {
  /**
   * The server's own name for it, as in the id `server/tool`.
   */
  name: string
  hostName: string
  description: string
  parameters: JsonValue
  hints: ToolHints
  outputSchema?: JsonValue
}

export type Language = 'en' | 'zh'

export type LayerId = 'global' | { workspace: string } | { session: string }

export type LayerInfo = {
  layer: LayerId
  scene: string | null
  /**
   * All that hold here, in the order in which they were entered. `scene` is the last.
   */
  scenes: Array<string>
  /**
   * The scenes of outer layers that decide only what these leave alone.
   */
  beneath: Array<string>
  /**
   * The layer that entered the scene.
   */
  sceneIn: LayerId | null
  /**
   * How many things were changed here since the scene was entered.
   */
  edits: number
  detached: boolean
  pinned: boolean
  locked: boolean
  /**
   * The nearest locked layer, from this one outwards. Nothing is on here that is off there.
   */
  lockedIn: LayerId | null
  /**
   * It is deeper than the Scope setting, so what it holds has no effect for now.
   */
  dormant: boolean
  scope: Depth
  /**
   * The layer of its project, and the scene under which that project's memories are listed.
   */
  project: LayerId | null
  projectScene: string | null
  preset: string | null
}

export type LayerPin = { layer?: LayerRef; pinned: boolean }

/**
 * A layer as a caller names it. Beside an id, `workspace` places a conversation that Toolroom has not seen yet.
 */
export type LayerRef =
  'global' | { workspace: string } | { session: string; workspace?: string } | { chat: string; workspace?: string }

export type LayerRow = { layer: LayerId; scene: string | null; pinned: boolean; locked: boolean }

/**
 * A list as it is seen from a layer.
 */
export type ListArgs = {
  layer?: LayerRef
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type ListChoices = Record<symbol, never>

/**
 * The tools that every agent has.
 */
export type ListGlobalTools = Record<symbol, never>

/**
 * The services that a plugin needs, and that nothing provides.
 */
export type ListLacking = { id: string }

export type ListRuns = { parent: string }

export type ListedSession = {
  id: string
  cwd?: string | null
  parent?: string | null
  title?: string | null
  createdAt: number
  updatedAt: number
}

export type LoadedPlugin = {
  /**
   * The id of its patch row.
   */
  id: string
  package: string
  state: PluginState
  /**
   * The services that it gives to other plugins.
   */
  provides: Array<string>
  /**
   * The services that it cannot start without.
   */
  needs: Array<string>
}

export type LoadedSkill = {
  content: string
  /**
   * Where its other files are.
   */
  folder: string
}

export type LocateLog = { header: NewSession }

export type LogPlace = { version: number; dir: string }

export type ManagedChange = { application: string; cause: string }

export type MemoriesImported = {
  summary: Sentence
  imported: Array<string>
  /**
   * Their names were taken.
   */
  skipped: Array<string>
  problems: Array<Sentence>
}

export type MemoryBudget = {
  /**
   * In bytes.
   */
  used: number
  limit: number
  skipped: Array<string>
}

export type MemoryCleanUp = {
  remove?: Array<string>
  /**
   * These are not offered again for another 90 days.
   */
  keep?: Array<string>
}

export type MemoryExport = { ids: Array<string> }

export type MemoryId = { id: string }

export type MemoryImport = {
  files?: Array<Upload>
  /**
   * A file, ZIP or folder on this machine.
   */
  path?: string
  /**
   * Where files that are in no folder go. The default is `global`.
   */
  scene?: string
  /**
   * Whose project the scene `_project` is.
   */
  layer?: LayerRef
}

export type MemoryList = {
  layer?: LayerRef
  /**
   * `_project` is the project of the layer.
   */
  scene?: string
  /**
   * Words to find in the id, the description, the tags or the body.
   */
  query?: string
  tag?: string
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type MemoryOrder = { id: string; before?: string }

export type MemoryPage = {
  /**
   * No memory has every word of the query, so these are the best partial matches.
   */
  isPartial: boolean
  total: number
  items: Array<MemoryRow>
  budget: MemoryBudget
  /**
   * Every tag in use.
   */
  tags: Array<string>
  /**
   * Files that could not be used.
   */
  problems: Array<Failure>
}

export type MemoryRow = {
  id: string
  scene: string
  name: string
  description: string
  tags: Array<string>
  bytes: number
  attachments: number
  /**
   * A model wrote it, so it is sent whole only while all such notes fit the allowance.
   */
  isLearned: boolean
  /**
   * The conversation that it was learned in.
   */
  conversation: string | null
  /**
   * Its scene is in effect in the layer. If not, the switch holds for when it is.
   */
  inScene: boolean
  /**
   * It is on, but does not fit the budget.
   */
  skipped: boolean
  /**
   * Where the body matches the query.
   */
  hit: Snippet | null
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type MemorySave = {
  /**
   * `_project` is the project of `layer`.
   */
  scene: string
  layer?: LayerRef
  name: string
  body?: string
  /**
   * A file's text, in place of `body`. If it has a header, that replaces the memory's.
   */
  markdown?: string
  description?: string
  tags?: Array<string>
  /**
   * Its id so far, to rename or move it in the same change.
   */
  from?: string
  /**
   * The id of a memory whose attachments it gets too.
   */
  copyOf?: string
  /**
   * Refuse a name that is taken.
   */
  isNew?: boolean
  /**
   * From `memory.get`.
   */
  version?: string
  attach?: Array<Upload>
  /**
   * The names of attachments to remove.
   */
  detach?: Array<string>
}

export type MemoryText = {
  id: string
  scene: string
  name: string
  /**
   * As the header gives it, so empty if it gives none.
   */
  description: string
  tags: Array<string>
  body: string
  path: string
  attachments: Array<string>
  /**
   * Give it to `memory.save`, which then refuses if the file has changed.
   */
  version: string
}

export type MenuDomain = { kind: ItemKind; summary: Sentence }

export type MenuList = { layer?: LayerRef; kind: ItemKind; query?: string }

export type MenuPick = { layer?: LayerRef; kind: ItemKind; id: string; on: boolean }

/**
 * A row of the `/` menu that puts a text in the composer.
 */
export type MenuPrompt = {
  name: string
  description: string
  body: string
  /**
   * The item that makes the text on request, in place of a body.
   */
  maker: string | null
  arguments: Array<PromptArgument>
}

export type MenuTop = {
  domains: Array<MenuDomain>
  quickPrompts: Array<MenuPrompt>
  /**
   * Those of the servers that are not off here.
   */
  serverPrompts: Array<MenuPrompt>
}

export type MigrateApply = {
  /**
   * Takes all that other agents hold too. With `ids`, it is not needed.
   */
  agents?: boolean
  /**
   * Switches on the servers that come from other agents.
   */
  turnOn?: boolean
  /**
   * The items to import, by the ids in the preview. By default, all that is new.
   */
  ids?: Array<string>
  /**
   * Values for what servers ask, by the server's id or name in the preview, and then by key or label.
   */
  secrets?: { [key in string]: { [key in string]: string } }
}

export type MigratePreview = {
  /**
   * Whether to look at other agents too. By default it does.
   */
  agents?: boolean
}

export type ModelToolInfo = {
  isDefault: boolean
  /**
   * When it asks the user first.
   */
  asks: Sentence | null
  /**
   * Of its schema, in every request.
   */
  bytes: number
  tokens: number
  name: string
  description: string
  parameters: JsonValue
  /**
   * Several calls of it in one step may run at once.
   */
  isConcurrent: boolean
}

export type ModelToolRow = {
  isDefault: boolean
  /**
   * When it asks the user first.
   */
  asks: Sentence | null
  /**
   * Of its schema, in every request.
   */
  bytes: number
  tokens: number
  name: string
  description: string
  parameters: JsonValue
  /**
   * Several calls of it in one step may run at once.
   */
  isConcurrent: boolean
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

/**
 * One process.
 */
export type MountKey = {
  name: string
  /**
   * Set for a server that runs once per workspace.
   */
  workspace?: string
}

export type MountKeys = { keys: Array<MountKey> }

export type MountReview = {
  /**
   * The conversations that are open in the host.
   */
  sessions: Array<string>
}

export type MovedItem = {
  id: string
  source: string
  alsoIn: Array<string>
  kind: MovedKind
  name: Sentence
  /**
   * Its name in this toolroom.
   */
  savedAs: string
  outcome: MovedOutcome
  startsOff: boolean
  detail: string
  /**
   * What it would run or reach: commands, URLs, variables, headers and scripts.
   */
  uses: Array<string>
  /**
   * The values that a server needs from the user.
   */
  asks: Array<ServerAsk>
  /**
   * The id of the bundle that it comes with.
   */
  within: string | null
  /**
   * What an update changes.
   */
  diff: string | null
  /**
   * What deserves a look. Only a preview has any, and none is no proof of safety.
   */
  findings: Array<ImportFinding>
}

export type MovedKind =
  'bundle' | 'mcp' | 'skill' | 'memory' | 'persona' | 'preset' | 'quick-prompt' | 'cli' | 'scene' | 'setup'

export type MovedOutcome = 'add' | 'rename' | 'update' | 'same' | 'taken' | 'removed' | 'edited'

export type MovingOffer = { sources: Array<string> }

export type MovingReceipt = {
  summary: Sentence
  /**
   * How many items were added or updated.
   */
  added: number
  items: Array<MovedItem>
  notes: Array<Sentence>
  problems: Array<Sentence>
}

export type MovingReport = { items: Array<MovedItem>; notes: Array<Sentence>; problems: Array<Sentence> }

export type NameArgs = { name: string }

export type NamedFind = {
  /**
   * As the source spells it.
   */
  name: string
  hostName: string
  description: string
  tools?: Array<string>
}

/**
 * What a conversation is made with.
 */
export type NewSession = { id: string; cwd: string; createdAt: number }

export type NoArgs = Record<string, never>

export type OfferStatus = 'new' | 'changed' | 'accepted' | 'declined'

export type OpDescription = {
  name: string
  doc: string
  writes: boolean
  needsHost: boolean
  confirms: boolean
  internal: boolean
  undo: Undo
  /**
   * What a caller must prove.
   */
  clearance: Clearance
  args: string
  value: string
}

/**
 * What the host says about an agent that it has just created or resumed.
 */
export type Opened = {
  session: string
  cwd?: string
  /**
   * The conversation that it was delegated by or forked from.
   */
  parent?: string
  isSubagent: boolean
  /**
   * Nothing has been said in it yet.
   */
  isBlank: boolean
  role?: Role
}

export type PackApply = {
  digest?: string
  /**
   * A file, a ZIP, a folder or a git URL.
   */
  path?: string
  text?: string
  file?: Upload
  /**
   * From the preview of a git URL, so that a later commit is not imported in its place.
   */
  commit?: string
  /**
   * The items to import, by the ids in the preview. By default, all that is new.
   */
  ids?: Array<string>
  /**
   * Values for what servers ask, by the server's id or name in the preview, and then by key or label.
   */
  secrets?: { [key in string]: { [key in string]: string } }
}

export type PackExport = {
  scene: string
  /**
   * A `.zip` file or a folder. Without it, the ZIP is in the reply.
   */
  path?: string
  /**
   * Where to look for a project's skills.
   */
  layer?: LayerRef
  /**
   * Lets it take the place of a pack of another scene.
   */
  replace?: boolean
}

export type PackExported = {
  summary: Sentence
  /**
   * The ZIP itself, if no path was given.
   */
  download?: Download
  files: Array<string>
  /**
   * What had to stay out.
   */
  notes: Array<Sentence>
}

export type PackKind = 'scene' | 'snapshot'

export type PackPreview = {
  kind: PackKind
  /**
   * Pass it on when importing, to be sure of getting what was previewed.
   */
  digest: string
  items: Array<MovedItem>
  notes: Array<Sentence>
  problems: Array<Sentence>
}

export type Page<T> = { total: number; items: Array<T> }

/**
 * Flatten this into the arguments of every list.
 */
export type Paging = {
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type PastePreview = { servers: Array<PastedServer>; problems: Array<Sentence>; notes: Array<Sentence> }

/**
 * Text, or a file's bytes in any encoding.
 */
export type PasteSource = { text?: string; base64?: string }

export type PastedServer = {
  /**
   * A server of this name is there already.
   */
  exists: boolean
  name: string
  hostName: string
  transport: Transport
  command?: string
  args?: Array<string>
  url?: string
  cwd?: string
  envFile?: string
  envKeys?: Array<string>
  headerKeys?: Array<string>
  variables: Array<string>
  asks: Array<ServerAsk>
  disabled: boolean
}

export type PatchBackup = {
  id: string
  level: PatchLevel
  /**
   * The file that it is a backup of.
   */
  of: string
  /**
   * Milliseconds since 1970.
   */
  at: number
}

export type PatchFault = 'timeout' | 'rejected'

export type PatchLevel = 'profile' | 'home'

export type PersonaAtWork = {
  /**
   * Of its own conversation.
   */
  id: string
  persona: string
}

export type PersonaChoices = { models: Array<HostModel>; agentPresets: Array<HostChoice>; tools: Array<string> }

export type PersonaConfirm = {
  name: string
  /**
   * What the user saw, as the file may have changed since.
   */
  equipment: Equipment
}

export type PersonaExport = { names: Array<string> }

export type PersonaFile = {
  name: string
  path: string
  /**
   * Give it back when saving, and an edit made meanwhile is not overwritten.
   */
  revision: string
  /**
   * Empty if the file gives none.
   */
  description: string
  body: string
  /**
   * What its answer must be like, one requirement to a line.
   */
  output: string
  provider: string
  model: string
  reasoningEffort: string
  /**
   * It can be run by agents that are less deep than this. A top-level conversation is at depth 0.
   */
  catalogDepth: number
  /**
   * An allow list. `null` means no limit, and an empty list no tools.
   */
  tools: Array<string> | null
  toolsDeny: Array<string>
  /**
   * Takes the place of both lists in an agent preset.
   */
  toolsByPreset: { [key in string]: ToolLimit }
  /**
   * What it gets even where its parent has it off, once the user has confirmed that.
   */
  equipment: Equipment
  /**
   * It runs in the background, and can be asked follow-up questions.
   */
  continuable: boolean
  /**
   * Why it cannot be run: part of its header cannot be read.
   */
  problem: Sentence | null
}

export type PersonaFind = {
  /**
   * `.md`, `.toml` or ZIP files. Without them, it looks where other agents keep theirs.
   */
  files?: Array<Upload>
  /**
   * Its workspace is looked in too.
   */
  layer?: LayerRef
}

export type PersonaFinds = { items: Array<PersonaFound>; problems: Array<Sentence> }

export type PersonaFound = {
  source: string
  /**
   * Its own name, or the next one that is free.
   */
  freeName: string
  /**
   * A persona of its name has this very text.
   */
  isPresent: boolean
  /**
   * As the source spells it.
   */
  name: string
  /**
   * The name, repaired so that it can be a file's.
   */
  fileName: string
  description: string
  /**
   * The allow list as the source spells it.
   */
  tools: Array<string> | null
  /**
   * The allow list in DSH's names.
   */
  mappedTools: Array<string> | null
  unmapped: Array<Sentence>
  /**
   * The persona's file.
   */
  markdown: string
}

export type PersonaImport = { personas: Array<PersonaText> }

export type PersonaRow = {
  name: string
  description: string
  model: string
  tools: Array<string> | null
  toolsDeny: Array<string>
  problem: Sentence | null
  equipment: Equipment
  /**
   * What of that the user has yet to confirm.
   */
  unconfirmed: Array<Sentence>
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type PersonaRun = {
  agent: string
  task: string
  /**
   * Gives it the conversation's finished turns.
   */
  inherit?: boolean
  /**
   * Returns at once, and reports back when it ends. A `continuable` persona does so by default.
   */
  background?: boolean
}

export type PersonaRuns = { session: string }

export type PersonaSave = {
  name: string
  /**
   * Its present name, to rename it.
   */
  from?: string
  /**
   * Refuses to change one that exists.
   */
  isNew?: boolean
  revision?: string
  description?: string
  body?: string
  output?: string
  provider?: string
  model?: string
  reasoningEffort?: string
  catalogDepth?: number
  /**
   * An allow list. `[]` means no tools, and `null` lifts the limit.
   */
  tools?: Array<string> | null
  toolsDeny?: Array<string>
  toolsByPreset?: { [key in string]: ToolLimit }
  /**
   * Its own servers, skills and memories. Saving them confirms them.
   */
  equipment?: Equipment
  continuable?: boolean
}

export type PersonaStop = { session: string; id: string }

export type PersonaText = { name: string; markdown: string }

export type Plan = {
  servers: Array<WantedServer>
  modelTools: Array<ToolSchema>
  /**
   * Present while something is on demand.
   */
  searchTool: ToolSchema | null
  /**
   * The host's tools to hide and refuse.
   */
  deniedTools: Array<string>
  /**
   * Text that takes the place of the host's persona section.
   */
  persona: string | null
}

export type PlanRequest = {
  session: string
  /**
   * Sent at first, and whenever they have changed.
   */
  facts?: AgentFacts
}

export type PluginAdd = {
  /**
   * A name, or `name@version`.
   */
  package: string
}

export type PluginList = {
  query?: string
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type PluginLoader = {
  profileDir: string
  hasManager: boolean
  /**
   * The program and arguments that stand for `dsh`.
   */
  launcher: Array<string>
  entries: Array<LoadedPlugin>
}

export type PluginOrigin = 'bundle' | 'patch' | 'built-in'

export type PluginPage = { hasManager: boolean; total: number; items: Array<PluginRow> }

export type PluginRow = {
  /**
   * Its row's id or, for a bundle with no loaded row, the bundle's name.
   */
  id: string
  package: string
  origin: PluginOrigin
  bundle: string | null
  version: string | null
  description: string
  state: PluginState
  /**
   * Why it cannot be switched here, if it cannot.
   */
  readOnly: Sentence | null
}

export type PluginState = 'running' | 'starting' | 'waiting' | 'failed' | 'off' | 'needs-restart'

export type PluginSwitch = { id: string; on: boolean }

export type PresetInLayer = {
  /**
   * `null` for "the global file, whatever outer layers chose".
   */
  name: string | null
  decidedIn: LayerId
  byScene: string | null
  /**
   * The layer itself chose, so it can go back to inheriting.
   */
  isOwn: boolean
}

export type PresetPage = {
  layer: LayerId
  /**
   * The nearest choice. With none, the global `AGENTS.md` holds.
   */
  choice: PresetInLayer | null
  total: number
  items: Array<PresetRow>
}

export type PresetRow = {
  name: string
  description: string
  bytes: number
  /**
   * An estimate.
   */
  tokens: number
  /**
   * It is what the global `AGENTS.md` was last set to.
   */
  isApplied: boolean
  /**
   * Conversations in the layer follow it.
   */
  inEffect: boolean
}

export type PresetUse = {
  layer?: LayerRef | null
  /**
   * `null` means no preset here: the global `AGENTS.md` holds.
   */
  name?: string | null
  /**
   * With no name: only withdraws the layer's own choice, so that a scene's or an outer layer's holds.
   */
  inherit?: boolean | null
}

export type ProbeHost = Record<symbol, never>

export type ProfileName = { name: string }

export type ProjectAccept = {
  layer: LayerRef
  /**
   * From the preview: consent is given to that content alone.
   */
  digest: string
  /**
   * The items to import, by the ids in the preview. By default, all that is new.
   */
  ids?: Array<string>
  /**
   * Values for what servers ask, by the server's id or name in the preview, and then by key or label.
   */
  secrets?: { [key in string]: { [key in string]: string } }
}

export type ProjectLayer = {
  /**
   * A workspace, or a conversation in one.
   */
  layer: LayerRef
}

export type ProjectMove = {
  /**
   * The folder that the project was in, or its `scene` in `project.list`.
   */
  from: string
  to: string
}

export type ProjectOffer = { scene: string; digest: string; status: OfferStatus }

export type ProjectPack = {
  /**
   * Where the project keeps its pack, or would. `null` for a layer that has no folder.
   */
  path: string | null
  offer: ProjectOffer | null
}

export type ProjectRow = {
  /**
   * What stands for a scene in the ids of its memories.
   */
  scene: string
  path: string | null
  /**
   * Its folder is not there, so no conversation gets its memories.
   */
  isMissing: boolean
}

export type PromptArgument = { name: string; description: string; required: boolean }

export type PromptBackup = {
  /**
   * Milliseconds since 1970.
   */
  at: number
  body: string
}

export type PromptBackupRestore = { at: number }

export type PromptFilled = { text: string }

export type PromptSave = {
  name: string
  /**
   * Its present name, to rename it.
   */
  from?: string
  /**
   * Refuses to change one that exists.
   */
  isNew?: boolean
  revision?: string
  body?: string
  /**
   * For people. The model is never sent it.
   */
  description?: string
}

export type PromptText = {
  name: string
  description: string
  body: string
  /**
   * Give it back when saving, and an edit made meanwhile is not overwritten.
   */
  revision: string
}

export type ProposalKeep = {
  id: string
  text?: string
  name?: string
  /**
   * Keeps it there as a new note. By default it replaces what it contradicts, or else goes to its project.
   */
  scene?: string
}

export type ProposalReject = { ids: Array<string> }

export type ProposalRow = {
  id: string
  /**
   * The present text of the memory that it would replace.
   */
  oldText: string | null
  name: string
  text: string
  /**
   * The user's own words that it rests on.
   */
  quote: string
  conversation: string
  project: string
  /**
   * The id of the memory that it contradicts.
   */
  replaces: string | null
  /**
   * In milliseconds since 1970.
   */
  at: number
  /**
   * It is kept only so that it is not proposed again.
   */
  isRejected: boolean
}

export type ProvidedReport = {
  /**
   * Left out for those that every preset has.
   */
  preset?: string
  /**
   * The conversation whose list it is. A plugin may give a skill to that one alone.
   */
  session?: string
  skills: Array<ProvidedSkill>
  /**
   * The names that Toolroom's own answer covered in that list, of which it says nothing.
   */
  covered: Array<string>
  /**
   * No provider failed, so what is missing is really gone.
   */
  complete: boolean
}

export type ProvidedSkill = {
  name: string
  description: string
  whenToUse?: string
  source: string
  provider: string
  modelInvocable: boolean
  userInvocable: boolean
}

export type QuestionChoice = { chosen: number } | 'cancelled' | 'unavailable'

export type QuickPromptRow = {
  name: string
  description: string
  body: string
  /**
   * Give it back when saving, and an edit made meanwhile is not overwritten.
   */
  revision: string
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type QuietConversation = { session: string }

export type ReadActivity = Record<symbol, never>

/**
 * Those of these variables that the host has stored.
 */
export type ReadCredentials = { names: Array<string> }

export type ReadOn = { stretch: SessionGet; allProjects: boolean }

export type ReadPolicy = Record<symbol, never>

export type ReadRegistry = { among: Array<string> | null }

/**
 * The text of a skill that only its provider can read.
 */
export type ReadSkill = { name: string; isGlobal: boolean }

export type Reason = 'edit' | 'scene' | 'switch' | 'pin' | 'block' | 'lock' | 'default'

export type Recall = {
  /**
   * A question, in English or Chinese.
   */
  query: string
  layer?: LayerRef
  kinds?: Array<RecallKind>
  /**
   * 10 unless given, and at most 100.
   */
  limit?: number
  /**
   * Searches the conversations of other projects too.
   */
  allProjects?: boolean
}

export type RecallKind = 'memory' | 'session'

export type Recalled = {
  kind: RecallKind
  id: string
  title: string
  /**
   * When it was last written to, in milliseconds since 1970.
   */
  at: number
  snippet: string
  /**
   * The start and end of each match, counted as JavaScript counts.
   */
  marks: Array<[number, number]>
}

/**
 * What a change did and, for a switch or a scene entered, in which layer.
 */
export type Receipt = { summary: Sentence; layer: LayerId | null }

export type Recollection = { items: Array<Recalled> }

export type RefreshCommands = Record<symbol, never>

/**
 * Has the host forget a conversation and remove its folder. `false` if it holds the conversation open.
 */
export type RemoveSession = { id: string; dir: string }

/**
 * In the host's terms: `inputTokens` leaves out what was read from the cache or written to it.
 */
export type ReportedUsage = {
  session: string
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

export type RepositoryOffer = {
  /**
   * Those of its files and folders that are for other agents.
   */
  places: Array<string>
  digest: string
  status: OfferStatus
}

export type RepositoryPreview = {
  /**
   * Pass it on when accepting.
   */
  digest: string
  items: Array<MovedItem>
  notes: Array<Sentence>
  problems: Array<Sentence>
}

export type RestartRow = { name: string; waitMs: number }

/**
 * What a child was started as. It is stored with the child, so that it holds after a resume too.
 */
export type Role = {
  persona: string
  prompt: string
  /**
   * Its parent's tools when it started.
   */
  ceiling?: Array<string>
  equipment: Equipment
  allow?: Array<string>
  deny: Array<string>
}

export type RowReport = {
  name: string
  status: ServerStatus
  /**
   * The host's words for a failure.
   */
  cause?: string
  tools: Array<KnownTool>
}

export type RunSubagent = { role: Role; task: string; inherit: boolean; route: SubagentRoute }

/**
 * A section that is `null` leaves its domain alone. A list means these on and all others off, even if it is empty.
 */
export type Scene = {
  description: string
  /**
   * Replacements for items' notes, by name.
   */
  notes: { [key in string]: string }
  /**
   * Single switches that leave the rest of their domain alone, such as one muted tool.
   */
  overrides: { [key in Kind]?: { [key in string]: State } }
  bundles: Array<ScenePick> | null
  mcp: Array<ScenePick> | null
  skills: Array<ScenePick> | null
  personas: Array<ScenePick> | null
  quickPrompts: Array<ScenePick> | null
  clis: Array<ScenePick> | null
  modelTools: Array<ScenePick> | null
  preset: string | null
}

export type SceneCapture = { name: string; layer?: LayerRef }

export type SceneCarry = { from: string; to: string }

export type SceneChange = { kind: Kind; id: string; from: State; to: State }

export type SceneEnter = {
  name: string
  /**
   * Further scenes, entered after it in the same change.
   */
  also?: Array<string>
  layer?: LayerRef
  /**
   * Keeps the scenes that the layer is in, inherited ones too.
   */
  add?: boolean
}

export type SceneKeep = {
  layer?: LayerRef
  /**
   * Which scene, if the layer is in several.
   */
  name?: string
}

export type SceneLeave = {
  layer?: LayerRef
  /**
   * Leaves only this one.
   */
  name?: string
  /**
   * Also steps out of the scenes that the layer would then inherit.
   */
  all?: boolean
}

export type SceneMove = { name: string; to: string }

/**
 * A ticked item. Callers may write just its name.
 */
export type ScenePick = {
  name: string
  state?: State
  /**
   * These of its parts on, and the others off.
   */
  tools?: Array<ScenePick>
}

export type ScenePreview = {
  layer: LayerId
  changes: Array<SceneChange>
  /**
   * What the scene names that does not exist.
   */
  missing: Array<string>
  /**
   * Edits made in the layer's present scene, which entering another drops.
   */
  droppedEdits: number
  locked: boolean
  presetBefore: string | null
  presetAfter: string | null
}

export type SceneRemove = {
  name: string
  /**
   * Takes every layer out of it first, in the same change.
   */
  vacate?: boolean
}

export type SceneRow = {
  name: string
  usedBy: Array<LayerId>
  description: string
  /**
   * Replacements for items' notes, by name.
   */
  notes: { [key in string]: string }
  /**
   * Single switches that leave the rest of their domain alone, such as one muted tool.
   */
  overrides: { [key in Kind]?: { [key in string]: State } }
  bundles: Array<ScenePick> | null
  mcp: Array<ScenePick> | null
  skills: Array<ScenePick> | null
  personas: Array<ScenePick> | null
  quickPrompts: Array<ScenePick> | null
  clis: Array<ScenePick> | null
  modelTools: Array<ScenePick> | null
  preset: string | null
  memories: number
}

export type SceneSave = { name: string; from?: string; isNew?: boolean } & {
  [K in keyof Scene]?: Scene[K] | (ScenePick[] extends Scene[K] ? (string | ScenePick)[] : never)
}

export type Search = {
  query: string
  /**
   * All of them, unless given.
   */
  kinds?: Array<SearchKind>
  /**
   * The folder that it was held in.
   */
  project?: string
  since?: number
  until?: number
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type SearchHit = {
  kind: SearchKind
  id: string
  title: string
  session: SessionSummary | null
  snippet: string
  /**
   * The start and end of each match, counted as JavaScript counts.
   */
  marks: Array<[number, number]>
}

export type SearchKind = 'session' | 'memory' | 'skill'

export type SearchResults = {
  /**
   * No text has every word, so these are the best partial matches.
   */
  isPartial: boolean
  /**
   * Set while some conversations are not indexed yet. Only the panel gets such an early answer.
   */
  indexing: IndexProgress | null
  total: number
  items: Array<SearchHit>
}

/**
 * A message of ours, or a catalog of skills, that is still part of what the model reads.
 */
export type SentMessage = {
  /**
   * Its first 100 characters.
   */
  head: string
  /**
   * SHA-256 of its whole text.
   */
  digest: string
  isCatalog?: boolean
}

/**
 * Made with `text!`. It prints and serialises as one string, in the language of the current caller.
 */
export type Sentence = string

export type ServedSkill = {
  name: string
  description: string
  whenToUse: string | null
  modelInvocable: boolean
  userInvocable: boolean
  /**
   * Without one, the host's own provider has the text.
   */
  file: string | null
  /**
   * That provider is one that every preset has.
   */
  isGlobal: boolean
}

export type ServerArchive = {
  /**
   * Omit it to bring all back.
   */
  names?: Array<string>
  archived: boolean
}

/**
 * A value that an item lacks, and that the user must give.
 */
export type ServerAsk = {
  /**
   * The placeholder as written.
   */
  key: string
  label: string
  /**
   * False for a variable, which may be set elsewhere, and for text that only looks like a placeholder.
   */
  required: boolean
  isSecret: boolean
}

export type ServerCall = {
  at: number
  tool: string
  /**
   * The conversation that made it.
   */
  session: string | null
  ms: number
  /**
   * The text and data in its result.
   */
  bytes: number
  error: string | null
}

export type ServerDefinition = {
  transport: Transport
  command: string
  args: Array<string>
  cwd: string
  env: { [key in string]: string }
  /**
   * A file of `NAME=value` lines, read at each start.
   */
  envFile: string
  url: string
  headers: { [key in string]: string }
  /**
   * It signs in through the browser. Only a patch file needs to be told: Toolroom notices by itself.
   */
  oauth: boolean
  toolCallTimeoutMs: number | null
  /**
   * Gives up at once if the first connection fails.
   */
  failOnStartupError: boolean
  maxInstructionBytes: number | null
  reconnect: ServerReconnect
  /**
   * How long it may take to start, a first download included.
   */
  startupTimeoutMs?: number | null
  /**
   * For a service that does not register clients by itself. It may be the URL of a metadata document.
   */
  oauthClientId?: string | null
  oauthClientSecret?: string | null
  oauthCallbackPort?: number | null
  /**
   * Apart by spaces.
   */
  oauthScopes?: string | null
  /**
   * Whether a value is secret, where the user has said: `{"env.NAME": false, "header.NAME": false, "arg.0": true}`.
   */
  isSecret?: { [key in string]: boolean } | null
}

export type ServerExport = {
  /**
   * All of them if omitted.
   */
  names?: Array<string>
}

export type ServerImport = {
  /**
   * The servers that the user ticked in the preview. Without it, all are added and start off.
   */
  picks?: Array<ServerPick>
  text?: string
  base64?: string
}

export type ServerInLayer = {
  name: string
  /**
   * Says which workspace is meant, for a server that runs once in each.
   */
  layer?: LayerRef
}

export type ServerList = {
  layer?: LayerRef
  /**
   * Lists the archived servers instead of the others.
   */
  archived?: boolean
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type ServerLog = {
  /**
   * Oldest first, as are the calls.
   */
  items: Array<ServerLogLine>
  calls: Array<ServerCall>
}

export type ServerLogLine = { at: number; text: string }

export type ServerMethod =
  'tools/call' | 'prompts/get' | 'resources/list' | 'resources/templates/list' | 'resources/read'

export type ServerMove = { name: string; to: ServerOrigin }

export type ServerNews = {
  seen: number
  /**
   * Nothing more can happen until a server is started.
   */
  isIdle: boolean
}

export type ServerOffer = { revision: number; tools: Array<KnownTool>; instructions: string }

export type ServerOrigin = 'store' | 'home' | 'profile' | 'bundle' | 'host' | 'unread'

export type ServerOutcome = { status: ServerStatus; problem: Sentence | null }

export type ServerPage = {
  total: number
  items: Array<ServerRow>
  archivedCount: number
  /**
   * What is wrong with the patch files.
   */
  problems: Array<Failure>
}

/**
 * One of the servers of a preview, as the user completed it.
 */
export type ServerPick = {
  index: number
  name?: string
  /**
   * By the key of each ask.
   */
  answers?: { [key in string]: string }
  /**
   * Signs in through the browser.
   */
  oauth?: boolean
  /**
   * None of its tools asks before it runs.
   */
  allowAll?: boolean
}

/**
 * A draft without its secrets.
 */
export type ServerPreview = {
  name: string
  hostName: string
  transport: Transport
  command?: string
  args?: Array<string>
  url?: string
  cwd?: string
  envFile?: string
  envKeys?: Array<string>
  headerKeys?: Array<string>
  variables: Array<string>
  asks: Array<ServerAsk>
  disabled: boolean
}

export type ServerPromptGet = {
  name: string
  prompt: string
  arguments?: { [key in string]: string }
  layer?: LayerRef
}

export type ServerReadOnly = { name: string; layer?: LayerRef; readOnly: boolean }

/**
 * Each field that is absent has the host's default.
 */
export type ServerReconnect = { enabled?: boolean; initialDelayMs?: number; maxDelayMs?: number; maxAttempts?: number }

export type ServerRename = { name: string; to: string }

export type ServerRequest = { key: MountKey; session?: string; method: ServerMethod; params: JsonValue }

export type ServerRow = {
  name: string
  /**
   * The name as it was given, if it had to be repaired.
   */
  title: string
  status: ServerStatus
  /**
   * Why it is down or, while it runs, why its last call failed.
   */
  problem: Sentence | null
  needsSignIn: boolean
  isSignedIn: boolean
  /**
   * What it has printed so far, while it starts.
   */
  output: string
  /**
   * What was repaired or left out.
   */
  warnings: Array<Sentence>
  /**
   * How its tools have changed since the user last looked, as a diff.
   */
  changes: string | null
  isReadOnly: boolean
  /**
   * For each tool that has no rule of its own.
   */
  approval: ApprovalRule
  /**
   * `null` if it has never connected.
   */
  toolCount: number | null
  mutedCount: number
  note: string
  /**
   * What a scene tells the model instead.
   */
  sceneNote: string | null
  origin: ServerOrigin
  /**
   * Its definition can be changed here.
   */
  isWritable: boolean
  isImported: boolean
  /**
   * Its row in a patch file or bundle is disabled.
   */
  rowDisabled: boolean
  /**
   * Another definition has the same name, and lies unused behind this one.
   */
  hasTwin: boolean
  /**
   * The one project that it is for.
   */
  project: string | null
  /**
   * The bundle that it came with.
   */
  bundle: string | null
  /**
   * The variables that the user must supply.
   */
  variables: Array<string>
  /**
   * With a mask for each secret.
   */
  definition: ServerDefinition
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type ServerRowSwitch = { name: string; disabled: boolean }

export type ServerSave = {
  name: string
  note?: string
  isNew?: boolean
  allowAll?: boolean
} & Partial<ServerDefinition>

export type ServerSaved = {
  /**
   * The name that it goes by, repaired if the host would have refused the given one.
   */
  name: string
  summary: Sentence
  layer: LayerId | null
}

export type ServerSignIn = {
  name: string
  layer?: LayerRef
  /**
   * Finishes a sign-in with the address at which the browser ended up, where that is another machine.
   */
  returnedTo?: string
}

/**
 * In the order of which to show for a server that has several processes.
 */
export type ServerStatus = 'running' | 'connecting' | 'failed' | 'stopped'

export type ServerTest = {
  name?: string
  layer?: LayerRef
  timeoutMs?: number
  note?: string
  source?: PasteSource
  pick?: ServerPick
} & Partial<ServerDefinition>

export type ServerTested = {
  connected: boolean
  tools: Array<KnownTool>
  /**
   * What was repaired or left out, and what the host's own client would refuse.
   */
  warnings: Array<Sentence>
  problem?: Sentence
  /**
   * The kind of problem, such as `mcp.not-found` or `mcp.sign-in`.
   */
  code?: ErrorCode
}

export type ServerToolCall = {
  name: string
  tool: string
  arguments?: { [key in string]: JsonValue }
  layer?: LayerRef
}

export type ServerToolList = {
  name: string
  layer?: LayerRef
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type ServerToolRow = {
  /**
   * `server/tool`
   */
  id: string
  /**
   * It asks before it runs, by a rule or because it says that it is destructive.
   */
  asks: boolean
  /**
   * It belongs in a read-only list.
   */
  onlyReads: boolean
  approval: ApprovalRule
  /**
   * The server's own name for it, as in the id `server/tool`.
   */
  name: string
  hostName: string
  description: string
  parameters: JsonValue
  hints: ToolHints
  outputSchema?: JsonValue
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type ServerWatch = { seen: number }

export type ServersImported = {
  added: Array<string>
  /**
   * Names that were taken.
   */
  skipped: Array<string>
  problems: Array<Sentence>
  notes: Array<Sentence>
  summary: Sentence
  layer: LayerId | null
}

export type SessionActivity = {
  /**
   * The folder of all logs.
   */
  root?: string | null
  /**
   * The folders of the logs that have grown since the last time of asking.
   */
  touched: Array<string>
  /**
   * Every conversation, from a host that keeps them in a database and has no logs to read.
   */
  listed?: Array<ListedSession> | null
}

export type SessionBatch = {
  summary: Sentence
  done: Array<string>
  /**
   * Held open by the host. They are deleted when it lets go of them, at the latest at its next start.
   */
  deferred: Array<string>
  failed: Array<SessionFailure>
}

/**
 * How much of a conversation is taken. Each level includes those before it.
 */
export type SessionDetail = 'text' | 'tools' | 'reasoning'

export type SessionExport = {
  /**
   * Returns one ZIP file in the place of the texts.
   */
  zip?: boolean
  ids: Array<string>
  /**
   * Markdown unless given.
   */
  format?: SessionExportFormat
  /**
   * Text only, unless given.
   */
  detail?: SessionDetail
}

export type SessionExportFormat = 'markdown' | 'jsonl'

export type SessionExportTo = {
  /**
   * No file in it is replaced.
   */
  folder: string
  ids: Array<string>
  /**
   * Markdown unless given.
   */
  format?: SessionExportFormat
  /**
   * Text only, unless given.
   */
  detail?: SessionDetail
}

export type SessionFailure = { id: string; error: Failure }

export type SessionGet = {
  id: string
  offset?: number
  /**
   * 40 unless given.
   */
  limit?: number
  /**
   * Without an offset, the stretch starts just before the first message that matches this.
   */
  query?: string
}

export type SessionIds = { ids: Array<string> }

export type SessionImport = {
  paths: Array<string>
  /**
   * Without it, each goes to the folder that it was held in or, failing that, to the only workspace.
   */
  workspace?: string
  /**
   * Everything, unless given.
   */
  detail?: SessionDetail
}

export type SessionImportOutcome = {
  path: string
  session: ImportedSession | null
  error: Failure | null
  skipped: SkippedLines
  /**
   * What was skipped or cut, in words.
   */
  notes: Array<Sentence>
}

export type SessionImportReport = {
  summary: Sentence
  /**
   * One for each conversation, and for each file that could not be read.
   */
  items: Array<SessionImportOutcome>
}

export type SessionList = {
  /**
   * Omit it for both.
   */
  archived?: boolean
  /**
   * The folder that it was held in.
   */
  project?: string
  since?: number
  until?: number
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type SessionPage = {
  /**
   * Set while the list is incomplete.
   */
  indexing: IndexProgress | null
  total: number
  items: Array<SessionSummary>
}

export type SessionProject = {
  path: string
  title: string
  conversations: number
  /**
   * The host lists it as a workspace.
   */
  isRegistered: boolean
  /**
   * Its folder is still there.
   */
  exists: boolean
}

export type SessionRegister = { project: string }

export type SessionRegistry = { archived: Array<string>; workspaces: Array<HostWorkspace> }

export type SessionStretch = {
  session: SessionSummary
  subagents: number
  offset: number
  messages: Array<SpokenText>
  hasMore: boolean
  /**
   * How many lines on the way could not be read.
   */
  damaged: number
}

export type SessionSummary = {
  id: string
  title: string
  project: string | null
  createdAt: number
  updatedAt: number
  turns: number
  /**
   * On disk, without its subagents.
   */
  bytes: number
  isArchived: boolean
  archivedAt: number | null
  /**
   * When the retention will delete it.
   */
  expiresAt: number | null
  /**
   * It is to be deleted as soon as the host lets go of it.
   */
  isDeferred: boolean
}

export type SessionUpkeep = { onlyIfDue: boolean }

export type SetArchived = { id: string; isArchived: boolean }

export type Settings = {
  /**
   * The deepest layer in use.
   */
  scope: Depth
  pinNewConversations: boolean
  /**
   * Show what would turn on and off before a scene is entered.
   */
  previewScenes: boolean
  memoryBudgetBytes: number
  /**
   * `None` keeps the recycle bin for ever.
   */
  binRetentionDays: number | null
  /**
   * `None` keeps archived conversations for ever.
   */
  sessionRetentionDays: number | null
  confirmMemorySaves: boolean
  confirmPersonaRuns: boolean
  /**
   * Ask even under full access before the model turns on a server or a tool, or loosens a persona's limits.
   */
  confirmUnderFullAccess: boolean
  /**
   * Recall searches past conversations as well as memories.
   */
  recallConversations: boolean
  /**
   * Have the model propose notes once a conversation is quiet. `None` is off too, and means that the offer stands.
   */
  learn: boolean | null
}

export type SettingsChange = Partial<Settings>

export type SharedName = {
  copies: number
  /**
   * The source of the copy that is used instead. Switching this one on has no effect.
   */
  shadowedBy: string | null
  preferred: boolean
  /**
   * Tells two copies in one source apart.
   */
  path: string | null
}

export type ShimFailure = {
  /**
   * What the shim was doing.
   */
  during: string
  cause: string
}

/**
 * The host's approval card.
 */
export type ShowCard = { en: string; zh: string }

export type SignIn = { token: string }

export type SignInLink = {
  /**
   * The page to open. It is absent once the sign-in is finished.
   */
  url: string | null
}

export type Signature = { args: string; value: string }

export type SkillArchive = {
  /**
   * What could not be included.
   */
  problems: Array<Sentence>
  name: string
  base64: string
}

export type SkillCheck = {
  /**
   * Left out, every skill that came from git.
   */
  names?: Array<string>
}

export type SkillDetail = {
  whenToUse: string | null
  modelInvocable: boolean
  userInvocable: boolean
  /**
   * Absent if only the host could read it, and did not.
   */
  body: string | null
  path: string | null
  /**
   * The plugin's provider that it comes from.
   */
  provider: string | null
  /**
   * Path and size of the first 500.
   */
  files: Array<[string, number]>
  /**
   * Every copy of the name, this one too.
   */
  copies: Array<SkillRow>
  /**
   * Pass it to `skill.save`, which then refuses to overwrite a later edit.
   */
  version: string | null
  git: SkillGit | null
  name: string
  description: string
  source: string
  state: State
  /**
   * Who decided its state. Absent if it is on because nobody has an opinion.
   */
  decision?: Decision
  /**
   * The name as its file spells it, where the host would not accept that.
   */
  declaredName?: string
  tags?: Array<string>
  /**
   * Why the host would drop its file.
   */
  repairs?: Array<Sentence>
  /**
   * Present where other copies have the same name.
   */
  shared?: SharedName
}

export type SkillExport = {
  /**
   * Left out, every skill of `source`.
   */
  names?: Array<string>
  /**
   * Left out, the copies that are in use.
   */
  source?: string
  layer?: LayerRef
}

export type SkillFind = {
  name: string
  description: string
  /**
   * Why it is not imported.
   */
  skipped: Sentence | null
}

export type SkillGit = { remote: GitRemote; commit: string; hash: string }

export type SkillHolder = { session: string }

export type SkillImport = {
  /**
   * A folder, a `.md` or a ZIP on the machine that DSH runs on, or a git URL.
   */
  path?: string
  /**
   * A git URL.
   */
  url?: string
  /**
   * A `.md` or a ZIP.
   */
  upload?: Upload
  /**
   * Only the skills of these names.
   */
  names?: Array<string>
  /**
   * From the preview of a git URL, so that a later commit is not imported in its place.
   */
  commit?: string
  /**
   * Tells what would be imported, and writes nothing.
   */
  preview?: boolean
  /**
   * `project-dsh` keeps them in the project of `layer`, instead of the library.
   */
  source?: string
  layer?: LayerRef
}

export type SkillList = {
  layer?: LayerRef
  /**
   * Words that must all occur in the name, description, "when to use" or tags.
   */
  query?: string
  source?: string
  tag?: string
  state?: State
  /**
   * `false` leaves one row for each name, and `true` only the copies that are not in use.
   */
  shadowed?: boolean
  repaired?: boolean
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type SkillLoad = {
  name: string
  file: string
  /**
   * The user's message, if it invoked the skill as `/name`.
   */
  said?: string
}

export type SkillOverrides = {
  /**
   * Equal for two answers only if the agent has the same skills in both.
   */
  fingerprint: string
  /**
   * As `skill.menus` gives it.
   */
  menu: string
  hidden: Array<string>
  served: Array<ServedSkill>
}

export type SkillPage = {
  total: number
  /**
   * How many of the total each source has, in the order of the rows.
   */
  groups: Array<[string, number]>
  items: Array<SkillRow>
}

export type SkillPrefer = {
  name: string
  /**
   * Left out, the order of the sources decides again.
   */
  source?: string
  /**
   * Also switches the skill on there, as a copy that is off with its source is passed over.
   */
  onIn?: LayerRef
}

export type SkillProblem = {
  path: string
  message: Sentence
  /**
   * The host gives up on all its skill folders when it meets this.
   */
  breaksHost: boolean
}

export type SkillRecheck = {
  /**
   * Looks for edits in the folders that the host does not watch, and answers only if there are any.
   */
  ifEdited?: boolean
  session?: string
  /**
   * For a list that belongs to no live conversation.
   */
  cwd?: string
}

export type SkillRef = {
  name: string
  /**
   * With neither this nor `path`, the copy that is in use.
   */
  source?: string
  path?: string
  layer?: LayerRef
}

export type SkillRow = {
  name: string
  description: string
  source: string
  state: State
  /**
   * Who decided its state. Absent if it is on because nobody has an opinion.
   */
  decision?: Decision
  /**
   * The name as its file spells it, where the host would not accept that.
   */
  declaredName?: string
  tags?: Array<string>
  /**
   * Why the host would drop its file.
   */
  repairs?: Array<Sentence>
  /**
   * Present where other copies have the same name.
   */
  shared?: SharedName
}

export type SkillSave = {
  name: string
  description?: string
  /**
   * Empty removes it.
   */
  whenToUse?: string
  body?: string
  /**
   * Its name so far, to rename it.
   */
  from?: string
  /**
   * Refuses to change a skill that exists.
   */
  isNew?: boolean
  /**
   * From `skill.get`.
   */
  version?: string
  /**
   * `project-dsh` keeps it in the project of `layer`, instead of the library.
   */
  source?: string
  layer?: LayerRef
}

export type SkillSourceAdd = { path: string; label?: string }

export type SkillSourceAdded = { key: string; summary: Sentence; layer: LayerId | null }

export type SkillSourceRemove = {
  key: string
  /**
   * Also drops a custom folder from the list of removed sources.
   */
  forget?: boolean
}

export type SkillSourceRestore = { key: string }

export type SkillSourceRow = {
  key: string
  label: Sentence
  path: string | null
  count: number
  custom: boolean
  removed: boolean
  /**
   * Its skills can be deleted from here.
   */
  writable: boolean
  /**
   * They can be saved, too.
   */
  editable: boolean
  problems: Array<SkillProblem>
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type SkillSources = {
  /**
   * Every tag in use.
   */
  tags: Array<string>
  /**
   * The library's skills that came from a git repository.
   */
  fromGit: Array<string>
  total: number
  items: Array<SkillSourceRow>
}

export type SkillTag = { name: string; tags: Array<string> }

export type SkillUpdate = {
  name: string
  url: string
  /**
   * The newest commit, if it has anything that has not been taken.
   */
  commit: string | null
  files: Array<UpdatedFile>
  problem: Sentence | null
}

export type SkillUpdateApply = {
  name: string
  /**
   * From `skill.check`, so that only what was shown is applied.
   */
  commit: string
  /**
   * Files whose conflicting local edits are given up.
   */
  overwrite?: Array<string>
}

/**
 * Whom the host lists skills for.
 */
export type SkillViewer = {
  session?: string
  /**
   * For a list that belongs to no live conversation.
   */
  cwd?: string
}

export type SkillViewers = { viewers: Array<SkillViewer> }

export type SkillsImported = {
  /**
   * Absent from a preview.
   */
  summary: Sentence | null
  /**
   * The one that was read, for a git URL.
   */
  commit: string | null
  items: Array<SkillFind>
  problems: Array<Sentence>
  notes: Array<Sentence>
}

/**
 * How many lines could not be taken as they stand.
 */
export type SkippedLines = {
  /**
   * Torn, or not JSON.
   */
  unreadable: number
  /**
   * Of a type that Toolroom does not know.
   */
  unknown: number
  /**
   * Kept, with U+FFFD in the place of half a character.
   */
  repaired: number
}

export type SnapshotExport = {
  /**
   * A `.zip` file. Without it, the ZIP is in the reply.
   */
  path?: string
  /**
   * The parts to leave out: kinds such as `memory`, `switches` or `settings`.
   */
  without?: Array<string>
}

/**
 * Plain text on one line. The marks are places in it, never markup.
 */
export type Snippet = {
  snippet: string
  /**
   * The start and end of each match, counted as JavaScript counts.
   */
  marks: Array<[number, number]>
}

/**
 * Give one of `path`, `text` and `file`.
 */
export type Source = {
  /**
   * A file, a ZIP, a folder or a git URL.
   */
  path?: string
  text?: string
  file?: Upload
  /**
   * From the preview of a git URL, so that a later commit is not imported in its place.
   */
  commit?: string
}

export type SourceUpdate = {
  /**
   * For `import.apply`, along with the ids of the items. `null` for what `migrate.apply` takes.
   */
  source: ImportSource | null
  items: Array<MovedItem>
  notes: Array<Sentence>
  problems: Array<Sentence>
}

export type Speaker = 'user' | 'assistant'

export type SpokenText = { role: Speaker; text: string }

export type StartSubagent = { role: Role; task: string; inherit: boolean; route: SubagentRoute }

export type State = 'on' | 'off' | 'on-demand' | 'always'

export type Step = {
  version: number
  plan: Plan
  /**
   * The fingerprint of the agent's skills.
   */
  skills: string
}

export type StopRun = { parent: string; id: string }

export type SubagentOutcome = { text: string; stopReason: string; diagnostic?: string }

export type SubagentParent = { tools: Array<string>; agentPreset?: string; route?: SubagentRoute }

export type SubagentRoute = { provider?: string; model?: string; reasoningEffort?: string }

export type Support = 'native' | 'adapted' | 'unavailable'

export type SurfacesChange = Partial<ChatSurfaces>

export type SurveySkills = Record<symbol, never>

export type SwitchBlock = { kind: Kind; ids: Array<string>; blocked: boolean }

export type SwitchBundle = { name: string; on: boolean }

export type SwitchList = {
  layer?: LayerRef
  kind: Kind
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type SwitchPlugin = { id: string; on: boolean }

export type SwitchRow = {
  id: string
  state: State
  reason: Reason
  decidedIn: LayerId | null
  byScene: string | null
  /**
   * The item follows its owner, its source, its bundle or its project.
   */
  viaParent: boolean
}

export type SwitchSet = { layer?: LayerRef; kind: Kind; ids: Array<string>; state: SwitchTo }

export type SwitchTo = 'on' | 'off' | 'on-demand' | 'always' | 'inherit'

export type TableDescription = {
  ops: Array<OpDescription>
  /**
   * What the core may ask of the shim.
   */
  tasks: { [key in string]: Signature }
  /**
   * The kinds whose items can be on demand.
   */
  loadable: Array<Kind>
  /**
   * The kinds whose uses are counted.
   */
  counted: Array<Kind>
  /**
   * Declarations by type name.
   */
  types: { [key in string]: string }
}

export type TokenSource = 'stored' | 'config' | 'environment'

export type TokenState = 'none' | 'on' | 'off'

export type ToolApproval = {
  session: string
  /**
   * As the model calls it.
   */
  tool: string
  arguments: JsonValue
}

export type ToolCall = { session: string; name: string; args: JsonValue }

export type ToolCheck = {
  names: Array<string>
  /**
   * The host's tools, from `persona.choices`.
   */
  offered: Array<string>
  layer?: LayerRef
}

/**
 * The protocol in which the host talks to its model.
 */
export type ToolFormat = 'chat-completions' | 'messages'

/**
 * What a server says of a tool. It may add caution by itself, and allows something only if the user picks read-only.
 */
export type ToolHints = { readOnly?: boolean; destructive?: boolean; idempotent?: boolean; openWorld?: boolean }

/**
 * Names ignore case, and one that ends in `*` stands for all that start like it.
 */
export type ToolLimit = { allow?: Array<string>; deny: Array<string> }

export type ToolResult = { content: Array<JsonValue>; structuredContent?: JsonValue; isError?: boolean }

export type ToolSchema = {
  name: string
  description: string
  parameters: JsonValue
  /**
   * Several calls of it in one step may run at once.
   */
  isConcurrent: boolean
}

export type ToolSearch = {
  session: string
  /**
   * As the model wrote them. The host checks nothing.
   */
  args: JsonValue
}

export type ToolSetApply = { name: string; layer?: LayerRef }

export type ToolSetList = {
  /**
   * Asks which set has exactly these, in any order.
   */
  tools?: Array<string>
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type ToolSetPage = {
  /**
   * A saved set comes before a built-in one with the same tools, so that it can be told and deleted.
   */
  matching: string | null
  total: number
  items: Array<ToolSetRow>
}

export type ToolSetRow = { name: string; tools: Array<string>; isBuiltIn: boolean }

export type ToolSetSave = { name: string; tools: Array<string> }

/**
 * A tool call that succeeded, with those of its arguments that are short enough to be names.
 */
export type ToolUse = { session: string; tool: string; arguments: JsonValue }

export type Totals = {
  now: ContextSize
  /**
   * Estimated tokens that each request is spared by what is on demand.
   */
  saved: number
  /**
   * After entering the scene, if one was named.
   */
  inScene: ContextSize | null
}

export type TranscriptFormat =
  | 'claude-code'
  | 'codex'
  | 'cursor'
  | 'cursor-markdown'
  | 'chatgpt'
  | 'claude-web'
  | 'deepseek'
  | 'gemini'
  | 'opencode'
  | 'text'
  | 'toolroom'

export type TranscriptOpening = {
  /**
   * Which lines were skipped, in words.
   */
  problem: Sentence | null
  format: TranscriptFormat
  title: string
  folder: string | null
  userTurns: number
  messages: Array<SpokenText>
  /**
   * `messages` holds only the beginning.
   */
  isCut: boolean
  skipped: SkippedLines
}

export type TranscriptPath = { path: string }

export type TranscriptPiece = {
  /**
   * The upload that it continues.
   */
  id?: string
  piece: Upload
}

export type TranscriptPreview = {
  format: TranscriptFormat
  title: string
  folder: string | null
  userTurns: number
  messages: Array<SpokenText>
  /**
   * `messages` holds only the beginning.
   */
  isCut: boolean
  skipped: SkippedLines
}

export type TranscriptSearch = {
  /**
   * A file, or a folder to search at any depth. Without it: the other agents' own folders.
   */
  path?: string
  offset?: number
  /**
   * At most 10,000, which is also the default.
   */
  limit?: number
}

export type Transport = 'stdio' | 'streamable-http' | 'sse'

/**
 * Starts a second host. It gives that one's output if it fails.
 */
export type TryBoot = Record<symbol, never>

export type TypedCommand = {
  name: string
  description: Sentence
  /**
   * What to type after it, if anything.
   */
  hint: Sentence | null
}

export type Undo = 'journal' | 'never'

export type UndoArgs = { id?: number }

export type UnusedNote = { id: string; text: string }

export type UpdateAction = 'add' | 'replace' | 'remove' | 'merge' | 'keep'

export type UpdateCheck = {
  /**
   * Looks only at other agents and folders on this machine.
   */
  offline?: boolean
}

export type UpdatedFile = {
  path: string
  action: UpdateAction
  /**
   * From the local file to what it becomes or, if it is kept, to the repository's. Absent unless both are text.
   */
  diff: string | null
}

export type Updates = {
  items: Array<SourceUpdate>
  /**
   * Skills from git, which `skill.update` merges with local edits.
   */
  skills: Array<SkillUpdate>
  problems: Array<Sentence>
}

export type Upload = { name: string; base64: string }

export type UploadIds = { ids: Array<string> }

export type UploadedTranscript = { id: string; path: string }

export type WantedServer = {
  key: MountKey
  /**
   * The host runs it, so it is only hidden.
   */
  isHosted: boolean
  /**
   * Nothing needs to be started or waited for.
   */
  isReady: boolean
  /**
   * That of `mcp.offer`, or 0 while it has nothing.
   */
  revision: number
  /**
   * Those of the tools that may ask before they run.
   */
  asking: Array<string>
  /**
   * The tools to show, as the host names them.
   */
  tools: Array<string>
  /**
   * Whether the agent may have its instructions and resources.
   */
  inReach: boolean
}

/**
 * Has the shim call `mcp.watch` for as long as a server runs.
 */
export type WatchServers = Record<symbol, never>

export type WrittenSessions = { summary: Sentence; paths: Array<string> }
