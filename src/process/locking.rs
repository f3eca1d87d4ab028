use std::sync::{Mutex, MutexGuard, PoisonError};

/// Goes on after another thread has panicked, so that the rest can still clean up.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
