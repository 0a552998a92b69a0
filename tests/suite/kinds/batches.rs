//! The cases of tests/cases/kinds, in batches that one process can take.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::support::cases::{Case, CaseFile, FOLDER, case_files, config_of};
use crate::support::*;

/// A case, with what its file says of it.
pub struct Trial<'a> {
    pub case: &'a Case,
    pub plural: String,
    title: String,
    config: Value,
    facts: Vec<Value>,
}

impl<'a> Trial<'a> {
    fn new(key: &str, file: &CaseFile, case: &'a Case) -> Trial<'a> {
        Trial {
            case,
            plural: file.plural.clone().unwrap_or_else(|| crds::plural(text(&case.object["kind"]))),
            title: format!("{FOLDER}/{key}.yaml: {}", case.name),
            config: config_of(file, case),
            facts: [&file.facts[..], &case.facts].concat(),
        }
    }

    pub fn is_audited(&self) -> bool {
        self.case.audited.unwrap_or(true)
    }

    pub fn is_subject_of(&self, result: &Value) -> bool {
        self.identity() == ["kind", "namespace", "name"].map(|key| text(&result[key]))
    }

    /// How a report names the object.
    fn identity(&self) -> [&str; 3] {
        let object = &self.case.object;
        [&object["kind"], &object["metadata"]["namespace"], &object["metadata"]["name"]].map(text)
    }

    /// A case that fails the command runs alone, so that the exit status is its own.
    fn can_run_with(&self, other: &Trial<'_>) -> bool {
        self.config == other.config
            && self.facts == other.facts
            && self.identity() != other.identity()
            && self.case.exit_status() == 0
            && other.case.exit_status() == 0
    }
}

/// Cases with the same configuration and facts, which are in files.
pub struct Batch<'a> {
    pub trials: Vec<Trial<'a>>,
    folder: Folder,
    failed: RefCell<Vec<String>>,
}

impl<'a> Batch<'a> {
    fn new(first: Trial<'a>) -> Batch<'a> {
        let folder = Folder::new();
        folder.write("config.yaml", first.config.to_string());
        for entry in std::fs::read_dir("examples/cluster-resources").unwrap().map(Result::unwrap) {
            folder.write(&format!("facts/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
        for (index, fact) in first.facts.iter().enumerate() {
            folder.write(&format!("facts/added-{index}.json"), fact.to_string());
        }
        Batch { trials: vec![first], folder, failed: RefCell::default() }
    }

    pub fn exit_status(&self) -> i32 {
        self.trials[0].case.exit_status()
    }

    /// Gives the objects as YAML on standard input.
    pub fn run(&self, args: &[&str]) -> Output {
        let settings = ["-c", &self.folder.path("config.yaml"), "--from", &self.folder.path("facts")];
        let document = |trial: &Trial<'_>| format!("---\n{}", serde_saphyr::to_string(&trial.case.object).unwrap());
        mirrorgate(&[args, &settings].concat(), &String::from_iter(self.trials.iter().map(document)))
    }

    pub fn serve(&self) -> Server {
        let (config, facts) = (self.folder.read("config.yaml"), self.folder.path("facts"));
        Server::spawn(command(), &config, &["--from", &facts], None).ready()
    }

    /// Tests each case, with its position in the batch.
    pub fn for_each(&self, test: impl Fn(usize, &Trial<'_>)) {
        for (index, trial) in self.trials.iter().enumerate() {
            self.note_failure(&trial.title, || test(index, trial));
        }
    }

    fn note_failure(&self, title: &str, test: impl FnOnce()) {
        if catch_unwind(AssertUnwindSafe(test)).is_err() {
            println!("That was {title}");
            self.failed.borrow_mut().push(title.into());
        }
    }
}

/// Tests every batch, and names all that fails.
pub fn for_each_batch(test: impl Fn(&Batch<'_>)) {
    let files = case_files();
    let mut batches: Vec<Batch<'_>> = Vec::new();
    for (key, file) in &files {
        for trial in file.cases.iter().map(|case| Trial::new(key, file, case)) {
            match batches.iter_mut().find(|batch| batch.trials.iter().all(|other| trial.can_run_with(other))) {
                Some(batch) => batch.trials.push(trial),
                None => batches.push(Batch::new(trial)),
            }
        }
    }
    let mut failed = Vec::new();
    for batch in batches {
        batch.note_failure(&format!("the batch that starts with {}", batch.trials[0].title), || test(&batch));
        failed.extend(batch.failed.take());
    }
    assert!(failed.is_empty(), "these cases failed:\n{}", failed.join("\n"));
}
