//! Software that we did not write.
