//! The system call in which a thread sleeps, as proc_pid_syscall(5) gives it.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Call {
    /// `poll`, `select` or `epoll_wait`.
    Poll {
        is_timed: bool,
    },
    Read {
        fd: i32,
    },
    /// A sleep, or a wait with a limit for a futex, a semaphore or a signal.
    Timed,
    Other,
}

impl Call {
    /// None if the thread runs, or has gone.
    pub fn of(pid: i32, tid: i32) -> Option<Self> {
        Self::parse(&std::fs::read_to_string(format!("/proc/{pid}/task/{tid}/syscall")).ok()?)
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let number: libc::c_long = words.next()?.parse().ok()?;
        let arguments: Vec<_> = words
            .filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok())
            .collect();
        let pointer = |index: usize| arguments.get(index).is_some_and(|&it| it != 0);
        let milliseconds = |index: usize| arguments.get(index).is_some_and(|&it| it as i32 >= 0);
        let timed_if = |is_timed| if is_timed { Self::Timed } else { Self::Other };
        Some(match number {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => Self::Poll { is_timed: milliseconds(2) },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => Self::Poll { is_timed: pointer(4) },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => Self::Poll { is_timed: milliseconds(3) },
            libc::SYS_ppoll => Self::Poll { is_timed: pointer(2) },
            libc::SYS_pselect6 => Self::Poll { is_timed: pointer(4) },
            libc::SYS_epoll_pwait => Self::Poll { is_timed: milliseconds(3) },
            libc::SYS_epoll_pwait2 => Self::Poll { is_timed: pointer(3) },
            libc::SYS_read | libc::SYS_readv | libc::SYS_recvfrom | libc::SYS_recvmsg => {
                Self::Read { fd: *arguments.first()? as i32 }
            }
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => Self::Timed,
            libc::SYS_futex | libc::SYS_semtimedop => timed_if(pointer(3)),
            libc::SYS_rt_sigtimedwait => timed_if(pointer(2)),
            _ => Self::Other,
        })
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::Timed | Self::Poll { is_timed: true })
    }
}

#[cfg(test)]
mod tests {
    use super::Call;

    #[test]
    fn a_wait_is_timed_only_if_it_has_a_limit() {
        let call = |number, rest: &str| Call::parse(&format!("{number} {rest} 0x7ffc 0x7f12\n"));
        assert_eq!(call(libc::SYS_futex, "0x10 0x80 0x0 0x0 0x0 0x0"), Some(Call::Other));
        assert_eq!(call(libc::SYS_futex, "0x10 0x80 0x0 0x20 0x0 0x0"), Some(Call::Timed));
        let epoll = |limit| call(libc::SYS_epoll_pwait, &format!("0x3 0x10 0x1 {limit} 0x0 0x8"));
        assert_eq!(epoll("0xffffffff"), Some(Call::Poll { is_timed: false }));
        assert_eq!(epoll("0x3e8"), Some(Call::Poll { is_timed: true }));
        assert_eq!(Call::parse("running\n"), None);
    }
}
