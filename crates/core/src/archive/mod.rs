//! ZIP files, folders and git repositories as untrusted sets of files.
