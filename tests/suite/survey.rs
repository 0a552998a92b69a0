//! What a report finds beyond the declared fields, and the advice that it gives.
