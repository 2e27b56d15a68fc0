//! Output files: checked before the work starts, then written whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::{Failure, interrupt};
use crate::base::Fault;

pub struct OutputFile {
    path: PathBuf,
    kind: Kind,
}

enum Kind {
    StandardOutput,
    /// A pipe or a device, which must not be replaced by a file.
    Stream,
    /// At this path, past any symbolic link.
    File(PathBuf),
}

impl OutputFile {
    /// Checks that `path` can be written and is none of the `inputs`. `-` is standard output.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let failed = |error| unwritable(path, &error);
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let kind = match fs::metadata(path) {
            _ if path == "-" => Kind::StandardOutput,
            Ok(found) if found.is_dir() => return Err(failed(io::ErrorKind::IsADirectory.into())),
            Ok(found) if !found.is_file() => Kind::Stream,
            Ok(_)
                if inputs
                    .iter()
                    .any(|input| input.canonicalize().is_ok_and(|input| input == real)) =>
            {
                let message = format!("`{}` is an input of this run", path.display());
                return Err(Fault::new(message, "give the output another name").into());
            }
            Ok(found) if found.permissions().readonly() => {
                return Err(failed(io::ErrorKind::PermissionDenied.into()));
            }
            _ => {
                try_creating(&real).map_err(failed)?;
                Kind::File(real)
            }
        };
        Ok(Self { path: path.into(), kind })
    }

    /// As [`Self::new`], in a folder that is made, if need be, when the file is written.
    pub fn in_folder(folder: &Path, name: &str, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let path = folder.join(name);
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let Some(first_missing) = folder.ancestors().take_while(is_missing).last() else {
            return Self::new(&path, inputs);
        };
        try_creating(first_missing).map_err(|error| unwritable(folder, &error))?;
        Ok(Self { kind: Kind::File(path.clone()), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, bytes: &[u8], out: &mut dyn Write) -> Result<(), Failure> {
        write_all(&[(self, bytes)], out)
    }
}

/// No file takes its place until all are complete. `out` is standard output.
pub fn write_all(files: &[(&OutputFile, &[u8])], out: &mut dyn Write) -> Result<(), Failure> {
    // Streams go first, while Ctrl-C can still end a write that blocks.
    for &(file, bytes) in files {
        match file.kind {
            Kind::StandardOutput => out.write_all(bytes)?,
            Kind::Stream => {
                fs::write(&file.path, bytes).map_err(|error| unwritable(&file.path, &error))?
            }
            Kind::File(_) => {}
        }
    }
    let interrupt = interrupt::defer();
    let mut staged = Vec::new();
    for &(file, bytes) in files {
        if let Kind::File(real) = &file.kind {
            staged
                .push((file, stage(real, bytes).map_err(|error| unwritable(&file.path, &error))?));
        }
    }
    if interrupt.is_pressed() {
        return Err(Failure::Interrupted);
    }
    staged.into_iter().try_for_each(|(file, staged)| {
        staged.commit().map_err(|error| unwritable(&file.path, &error))
    })
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<AtomicWriteFile> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

fn try_creating(path: &Path) -> io::Result<()> {
    let _interrupt = interrupt::defer();
    AtomicWriteFile::open(path)?.discard()
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let hint = "name a file in a folder that exists, has room and may be written to";
    Fault::new(format!("cannot write `{}`: {error}", path.display()), hint).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(folder: &Path) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    #[test]
    fn checking_leaves_nothing_and_writing_makes_the_folder() {
        let home = tempfile::tempdir().unwrap();
        let file = OutputFile::in_folder(&home.path().join("a/b"), "c.json", &[]).unwrap();
        assert!(names(home.path()).is_empty());
        file.write(b"{}", &mut io::sink()).unwrap();
        assert_eq!(fs::read(home.path().join("a/b/c.json")).unwrap(), b"{}");
    }

    #[test]
    fn an_input_a_folder_and_a_missing_folder_are_refused() {
        let home = tempfile::tempdir().unwrap();
        let input = home.path().join("in.csv");
        fs::write(&input, "id").unwrap();
        for path in ["./in.csv", "", "missing/out.html"] {
            assert!(
                OutputFile::new(&home.path().join(path), std::slice::from_ref(&input)).is_err(),
                "{path}"
            );
        }
    }

    #[test]
    fn one_failure_keeps_every_file_as_it_was() {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("old"), "old").unwrap();
        let first = OutputFile::new(&home.path().join("old"), &[]).unwrap();
        let second = OutputFile::in_folder(&home.path().join("taken"), "new", &[]).unwrap();
        fs::write(home.path().join("taken"), "").unwrap();
        assert!(write_all(&[(&first, b"new"), (&second, b"new")], &mut io::sink()).is_err());
        assert_eq!(fs::read(first.path()).unwrap(), b"old");
        assert_eq!(names(home.path()), ["old", "taken"]);
    }
}
