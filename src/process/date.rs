//! The local date.

/// Such as 2025-01-31.
pub fn today() -> String {
    // SAFETY: all zeros is a valid `tm`, and both pointers are to live locals.
    let local = unsafe {
        let (now, mut local) = (
            libc::time(std::ptr::null_mut()),
            std::mem::zeroed::<libc::tm>(),
        );
        libc::localtime_r(&now, &mut local);
        local
    };
    format!(
        "{}-{:02}-{:02}",
        local.tm_year + 1900,
        local.tm_mon + 1,
        local.tm_mday
    )
}
