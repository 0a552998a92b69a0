//! Catalogs, images and URLs in Helm parameters and values.

mod credentials;
mod decide;
mod walk;

pub use super::keys::key_ends_in;
pub use credentials::CredentialKeys;
pub use decide::{Values, ValuesOwner, is_catalog_key, is_full_image, is_picture};
pub use walk::{VisitValue, each_parameter, each_plain_value, each_value};
