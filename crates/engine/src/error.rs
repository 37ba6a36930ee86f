//! The one error type: input that cannot be used, or a signature that is not valid.

use std::fmt;

/// Bad input. The message gives the place, the cause and the fix, and never holds a scalar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    is_bad_signature: bool,
}

/// The result of anything that reads or checks input.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_bad_signature: false }
    }

    pub(crate) fn bad_signature(cause: impl fmt::Display) -> Self {
        Self { message: format!("the signature is not valid: {cause}"), is_bad_signature: true }
    }

    /// Whether a signature was checked and is wrong or malformed. Any other error means it was not checked.
    pub fn is_bad_signature(&self) -> bool {
        self.is_bad_signature
    }

    /// Puts a file, a line or a key in front of the message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::Error::new(format!($($message)+)))
    };
}
pub(crate) use refuse;
