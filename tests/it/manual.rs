//! Runs every `console` block of the README and of docs/, and compares what it prints.
//!
//! A line that starts with `$ ` is given to `sh`. After `$ regionsim shell`, the lines that start
//! with a prompt are typed at that shell, through all blocks up to the next `$ `. In an output,
//! `...` stands for any lines and `[..]` for any text; a failing command ends with `[exit N]`.
//!
//! To write the present outputs into the pages: `REFRESH=1 cargo test --test it manual`.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use snapbox::Data;
use snapbox::filter::NormalizeToExpected;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PROMPTS: [&str; 2] = ["hbase> ", "hbase* "];

/// A command in a page, with all the page's text since the last one's output.
#[derive(Default)]
struct Entry {
    before: String,
    line: String,
    output: String,
}

fn typed(line: &str) -> Option<&str> {
    PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt))
}

/// The commands of a page, and the text after the last.
fn parse(page: &str) -> (Vec<Entry>, String) {
    let (mut entries, mut text) = (Vec::<Entry>::new(), String::new());
    let mut is_in_block = false;
    for line in page.split_inclusive('\n') {
        if line.starts_with("```") || !is_in_block {
            is_in_block = line.trim_end() == "```console";
            text += line;
        } else if line.starts_with("$ ") || typed(line).is_some() {
            let before = std::mem::take(&mut text);
            entries.push(Entry { before, line: line.into(), ..Entry::default() });
        } else {
            assert!(text.is_empty(), "a console block must start with a command, not: {line}");
            entries.last_mut().unwrap().output += line;
        }
    }
    (entries, text)
}

/// Standard output and standard error as a terminal would interleave them, and the exit status.
fn run(command: &str, input: &str, folder: &Path) -> (String, i32) {
    let binary = Path::new(env!("CARGO_BIN_EXE_regionsim")).parent().unwrap();
    let path = format!("{}:{}", binary.display(), env::var("PATH").unwrap_or_default());
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut child = Command::new("sh")
        .args(["-c", command])
        .current_dir(folder)
        .env("PATH", path)
        .env("NO_COLOR", "1")
        .stdin(stdin)
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut output = String::new();
    reader.read_to_string(&mut output).unwrap();
    (output, child.wait().unwrap().code().unwrap())
}

/// The output of a `$` command, and then of each line that is typed at it.
fn outputs(session: &[Entry], folder: &Path) -> Vec<String> {
    let command = session[0].line.strip_prefix("$ ").expect("a prompt follows `$ regionsim shell`");
    if session.len() == 1 {
        let (output, status) = run(command, "", folder);
        return vec![if status == 0 { output } else { format!("{output}[exit {status}]\n") }];
    }
    let script: String = session.iter().filter_map(|entry| typed(&entry.line)).collect();
    let (all, _) = run(&format!("{} --echo --keep-going", command.trim()), &script, folder);
    let (mut rest, mut outputs) = (all.as_str(), Vec::new());
    for Entry { line, .. } in &session[1..] {
        let parts = rest.split_once(line).unwrap_or_else(|| panic!("never reached {line}{rest}"));
        outputs.push(parts.0.into());
        rest = parts.1;
    }
    outputs.push(rest.into());
    outputs
}

/// The page with what its commands print now.
fn refreshed(page: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for name in ["docs", "sim-scenarios"] {
        std::os::unix::fs::symlink(Path::new(ROOT).join(name), folder.path().join(name)).unwrap();
    }
    let ((entries, tail), mut text) = (parse(page), String::new());
    for session in entries.chunk_by(|_, next| typed(&next.line).is_some()) {
        for (entry, actual) in session.iter().zip(outputs(session, folder.path())) {
            let actual: String = actual.lines().map(|it| format!("{}\n", it.trim_end())).collect();
            let elided = NormalizeToExpected::new().redact();
            let elided = elided.normalize(Data::text(actual), &Data::text(&entry.output));
            text.extend([&entry.before, &entry.line, &elided.to_string()].map(String::as_str));
        }
    }
    text + &tail
}

fn keep_current(path: &Path, text: &str) {
    let stored = fs::read_to_string(path).unwrap_or_default();
    if stored != text && env::var_os("REFRESH").is_some() {
        return fs::write(path, text).unwrap();
    }
    let (stored, text): (Vec<_>, Vec<_>) = (stored.lines().collect(), text.lines().collect());
    if let Some(at) = (0..stored.len().max(text.len())).find(|&at| stored.get(at) != text.get(at)) {
        let (place, stored, now) = (path.display(), stored.get(at), text.get(at));
        panic!("{place}:{} has\n{stored:?}, but now it is\n{now:?}; REFRESH=1 rewrites it", at + 1);
    }
}

#[test]
fn every_command_prints_what_its_page_shows() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|it| it.unwrap().path());
    let mut pages: Vec<PathBuf> =
        docs.filter(|it| it.extension().is_some_and(|it| it == "md")).collect();
    pages.push(Path::new(ROOT).join("README.md"));
    std::thread::scope(|scope| {
        for path in &pages {
            scope.spawn(|| keep_current(path, &refreshed(&fs::read_to_string(&*path).unwrap())));
        }
    });
}

#[test]
fn each_lesson_has_its_commands_as_a_script() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/tutorial.md")).unwrap();
    assert!(!page.contains("\nerror: "), "a command of the course fails");
    let lessons = page.split("\n## ").filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    assert_eq!(lessons.clone().count(), 8);
    for lesson in lessons {
        let name = lesson.split("](tutorial/").nth(1).and_then(|it| it.split(')').next()).unwrap();
        let commands: String = lesson.split_inclusive('\n').filter_map(typed).collect();
        let script = format!("# Lesson {}\n{commands}", lesson.lines().next().unwrap());
        keep_current(&Path::new(ROOT).join("docs/tutorial").join(name), &script);
    }
}

#[test]
fn a_stale_output_is_found_and_elisions_are_kept() {
    let page =
        |output: &str| format!("text\n```console\n$ printf 'a\\nbc\\nd\\n'; false\n{output}```\n");
    assert_eq!(refreshed(&page("a\nx\nd\n")), page("a\nbc\nd\n[exit 1]\n"));
    assert_eq!(refreshed(&page("a\nb[..]\n...\n[exit 1]\n")), page("a\nb[..]\n...\n[exit 1]\n"));
}
