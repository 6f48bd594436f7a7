use std::fs::{File, TryLockError};

/// A file whose only use is to be locked.
pub struct Lock(pub(super) File);

impl Lock {
    pub fn try_lock(&self) -> Result<(), TryLockError> {
        self.0.try_lock()
    }
}

impl Drop for Lock {
    /// Closing is not enough: a child that another thread is just starting shares the open file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
