//! Versions of TLS.

/// The oldest version of TLS that a client may use.
#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum MinVersion {
    #[default]
    #[value(name = "1.2")]
    Tls12,
    #[value(name = "1.3")]
    Tls13,
}
