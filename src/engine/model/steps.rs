//! The record of how a verdict came about. The rules write it as they run, and `explain` prints it.

/// Something that a rule asks about a reference.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Question {
    Unparsable,
    ShortName,
    UnderPreviousMirror,
    UnderMirror,
    ImageRule,
    InsideGap,
    NeverPulled,
    LeftToNode,
    MirrorSet,
    MirrorRoot,
    RegistryBlocked,
    HostUnknown,
    PathTaken,
    RewriteFailed,
    NewNameUnusable,
    RewriteIsRisky,
    SignaturePolicy,
    FoundByNode,

    CatalogMap,
    CatalogTargetMissing,
    CatalogLoop,
    NotDefaultCatalog,
    HostedCatalog,
    AdministratorsCatalog,
    CatalogEnabled,
    CatalogCounterpart,
    CatalogDisabled,
    AlreadyStored,
    AnotherCatalogWorks,

    OnRepositoryMirror,
    RepositoryRule,
    OciRepository,

    NotAsDeclared,
    HasCredentials,
    SystemNamespace,
    CannotChangeHere,
    ChangedLater,
    MirrorRequired,
    TurnedOff,
    MayNotReject,
    ResolvedByImageStream,
    OwnerCompares,
    OriginalSentAgain,
}

impl Question {
    pub fn text(self) -> &'static str {
        match self {
            Question::Unparsable => "Is it unparsable, or a placeholder?",
            Question::ShortName => "Is it a short name that the node looks up in its search registries?",
            Question::UnderPreviousMirror => "Is it under one of previousMirrors?",
            Question::UnderMirror => "Is it already under the root or another mirror?",
            Question::ImageRule => "Does an entry of images.rules match?",
            Question::InsideGap => "Is its host inside the air gap?",
            Question::NeverPulled => "Is its imagePullPolicy Never?",
            Question::LeftToNode => "Is it left to the node?",
            Question::MirrorSet => "Does a mirror set redirect it?",
            Question::MirrorRoot => "Is a mirror root set?",
            Question::RegistryBlocked => "Is it in the cluster's blockedRegistries?",
            Question::HostUnknown => "Is its host known neither as inside the gap nor as outside?",
            Question::PathTaken => "Does a mirror set give its path on the mirror to another host?",
            Question::RewriteFailed => "Has the node failed to pull its rewrite?",
            Question::NewNameUnusable => "Would the new name be invalid, or not on a mirror?",
            Question::RewriteIsRisky => "Could a rewrite break a pull that the node redirects already?",
            Question::SignaturePolicy => "Would a rewrite lift or fail a signature policy?",
            Question::FoundByNode => "Does the node find it inside the air gap by itself?",
            Question::CatalogMap => "Is it in catalogs.map?",
            Question::CatalogTargetMissing => "Is its target known not to exist?",
            Question::CatalogLoop => "Does catalogs.map lead in a circle?",
            Question::NotDefaultCatalog => "Is it anything but a default catalog?",
            Question::HostedCatalog => "Is it a hosted cluster's default that works, or has no replacement?",
            Question::AdministratorsCatalog => "Is it the administrator's own catalog, under a default's name?",
            Question::CatalogEnabled => "Is it known to be enabled, with no root or no counterpart?",
            Question::CatalogCounterpart => "Is a mirrored counterpart known?",
            Question::CatalogDisabled => "Is it known to be disabled or absent?",
            Question::AlreadyStored => "Does the stored object name it already?",
            Question::AnotherCatalogWorks => "Does its selector also allow a catalog that works?",
            Question::OnRepositoryMirror => "Is it already on a mirror?",
            Question::RepositoryRule => "Does an entry of repositories match?",
            Question::OciRepository => "Is it an OCI repository, which is mapped like an image?",
            Question::NotAsDeclared => "Is it something other than its field is declared to hold?",
            Question::HasCredentials => "Does the object lack the credentials that the mirror would need?",
            Question::SystemNamespace => "Is the Pod in a namespace for which the webhook is never called?",
            Question::CannotChangeHere => "Does its object or its field keep it from being changed?",
            Question::ChangedLater => "Is it changed only in what is made from this object?",
            Question::MirrorRequired => "Does images.requireMirror forbid it?",
            Question::TurnedOff => "Is mirrorgate turned off for this object?",
            Question::MayNotReject => "Is this kind never rejected, or are the namespaces' labels not known?",
            Question::ResolvedByImageStream => "Does an ImageStream resolve it?",
            Question::OriginalSentAgain => "Is it the original of the value that is stored?",
            Question::OwnerCompares => "Does an operator compare this field with what it wrote?",
        }
    }
}

/// A question that was asked, and its answer. A yes gave the verdict, or changed it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Step {
    pub question: Question,
    pub is_yes: bool,
}

/// The questions so far, in their order. A rule branches on what `ask` returns, so the record cannot differ from it.
#[derive(Debug)]
pub struct Steps(Vec<Step>);

impl Steps {
    pub(super) fn new() -> Steps {
        Steps(Vec::with_capacity(16))
    }

    pub(super) fn into_vec(self) -> Vec<Step> {
        self.0
    }

    /// Records the answer, and returns it.
    pub fn ask(&mut self, question: Question, is_yes: bool) -> bool {
        self.0.push(Step { question, is_yes });
        is_yes
    }

    /// As `ask`, where finding something is the yes.
    pub fn find<T>(&mut self, question: Question, found: Option<T>) -> Option<T> {
        self.ask(question, found.is_some());
        found
    }

    /// As `ask`, for an exception so rare that only a yes is worth recording.
    pub fn ask_exception(&mut self, question: Question, is_yes: bool) -> bool {
        is_yes && self.ask(question, true)
    }
}
