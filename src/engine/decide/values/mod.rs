//! Catalogs, images and URLs in Helm parameters and values.

mod credentials;
mod decide;
mod walk;

pub use super::keys::key_ends_in;
pub use credentials::Credentials;
pub use decide::{Values, ValuesOwner, is_catalog_key, is_full_image, is_picture};
pub use walk::{Visit, each_parameter, each_plain_value, each_value};
