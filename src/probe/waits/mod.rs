//! Every way to wait with a time limit. One that is missing here would spin, or never end, on
//! the virtual clock.

/// The hidden function for conditions. Before glibc 2.36 `dlsym` finds an older one of the same name,
/// for another kind of condition.
macro_rules! of_conditions {
    ($name:ident($($kind:ty),*)) => {{
        use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
        static CACHE: AtomicPtr<c_void> = AtomicPtr::new(core::ptr::null_mut());
        let version = if cfg!(target_arch = "x86_64") { c"GLIBC_2.3.2" } else { c"GLIBC_2.17" };
        if CACHE.load(Relaxed).is_null() {
            let name = concat!(stringify!($name), "\0");
            CACHE.store(dlvsym(RTLD_NEXT, name.as_ptr().cast(), version.as_ptr()), Relaxed);
        }
        type Real = Option<unsafe extern "C" fn($($kind),*) -> c_int>;
        core::mem::transmute::<*mut c_void, Real>(CACHE.load(Relaxed)).unwrap_or_else(|| abort())
    }};
}

mod descriptors;
mod locks;
mod sleeps;
mod untimed;
