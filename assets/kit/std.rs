//! What a student's game knows as `std`: the real one, except that time comes from the game's `Clock`.
//!
//! A limiter written with `thread::sleep` or `Instant` works in the window, so it deserves its marks
//! on the checklist's simulated clock too.

pub use std::*;

fn clock() -> &'static lab_kit::lab::Clock {
    lab_kit::CLOCK.get().expect("the clock starts before the game does")
}

pub mod thread {
    pub use std::thread::*;

    pub fn sleep(duration: std::time::Duration) {
        crate::clock().sleep(duration);
    }
}

pub mod time {
    pub use std::time::*;

    use std::ops::{Add, AddAssign, Sub, SubAssign};
    use std::sync::LazyLock;

    macro_rules! moment {
        ($name:ident, $start:expr) => {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $name(std::time::$name);

            impl $name {
                pub fn now() -> Self {
                    static START: LazyLock<std::time::$name> = LazyLock::new(|| $start);
                    Self(*START + crate::clock().now())
                }
                pub fn checked_add(&self, duration: Duration) -> Option<Self> {
                    self.0.checked_add(duration).map(Self)
                }
                pub fn checked_sub(&self, duration: Duration) -> Option<Self> {
                    self.0.checked_sub(duration).map(Self)
                }
            }
            impl Add<Duration> for $name {
                type Output = Self;
                fn add(self, duration: Duration) -> Self {
                    Self(self.0 + duration)
                }
            }
            impl Sub<Duration> for $name {
                type Output = Self;
                fn sub(self, duration: Duration) -> Self {
                    Self(self.0 - duration)
                }
            }
            impl AddAssign<Duration> for $name {
                fn add_assign(&mut self, duration: Duration) {
                    self.0 += duration;
                }
            }
            impl SubAssign<Duration> for $name {
                fn sub_assign(&mut self, duration: Duration) {
                    self.0 -= duration;
                }
            }
        };
    }

    moment!(Instant, std::time::Instant::now());
    moment!(
        SystemTime,
        if crate::clock().is_simulated() {
            std::time::UNIX_EPOCH + Duration::from_secs(1_700_000_000)
        } else {
            std::time::SystemTime::now() - crate::clock().now()
        }
    );

    impl Instant {
        pub fn elapsed(&self) -> Duration {
            Self::now() - *self
        }
        pub fn duration_since(&self, earlier: Self) -> Duration {
            *self - earlier
        }
        pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
            *self - earlier
        }
        pub fn checked_duration_since(&self, earlier: Self) -> Option<Duration> {
            self.0.checked_duration_since(earlier.0)
        }
    }

    impl Sub for Instant {
        type Output = Duration;
        fn sub(self, earlier: Self) -> Duration {
            self.0 - earlier.0
        }
    }

    pub const UNIX_EPOCH: SystemTime = SystemTime(std::time::UNIX_EPOCH);

    impl SystemTime {
        pub const UNIX_EPOCH: Self = UNIX_EPOCH;

        pub fn elapsed(&self) -> Result<Duration, SystemTimeError> {
            Self::now().duration_since(*self)
        }
        pub fn duration_since(&self, earlier: Self) -> Result<Duration, SystemTimeError> {
            self.0.duration_since(earlier.0)
        }
    }
}
