//! The seccomp program that picks out the system calls which reach a network.

use libc::sock_filter;

/// An instruction set's name for seccomp, and its numbers for the calls that reach a network.
pub struct Calls {
    pub set: u32,
    pub socket: u32,
    pub connect: u32,
    sendto: u32,
    /// The one call that 32-bit x86 programs may use for all of these.
    pub socketcall: u32,
}

const IO_URING_SETUP: u32 = 425;
const NONE: u32 = u32::MAX;
pub const SETS: [Calls; 4] = [
    Calls { set: 0xc000_003e, socket: 41, connect: 42, sendto: 44, socketcall: NONE }, // x86-64
    Calls { set: 0x4000_0003, socket: 359, connect: 362, sendto: 369, socketcall: 102 }, // x86
    Calls { set: 0xc000_00b7, socket: 198, connect: 203, sendto: 206, socketcall: NONE }, // AArch64
    Calls { set: 0x4000_0028, socket: 281, connect: 283, sendto: 290, socketcall: NONE }, // Arm
];

/// `on_socket` and `on_address` are the filter's verdicts for making a socket that is not local,
/// and for naming an address.
pub fn filter(on_socket: u32, on_address: u32) -> Vec<sock_filter> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0);
    let give = |verdict| vec![step(libc::BPF_RET, verdict, 0, 0)];
    let when = |value, then: Vec<sock_filter>| {
        [vec![step(libc::BPF_JMP | libc::BPF_JEQ, value, 0, then.len() as u8)], then].concat()
    };
    let argument = |index: u32| vec![load(16 + 8 * index)];
    let allow = || give(libc::SECCOMP_RET_ALLOW);
    let mut program = vec![load(4)];
    for calls in SETS {
        let local = [libc::AF_UNIX, libc::AF_NETLINK].map(|family| when(family as u32, allow()));
        let body = [
            vec![load(0)],
            when(calls.socket, [argument(0), local.concat(), give(on_socket)].concat()),
            when(calls.connect, give(on_address)),
            when(calls.sendto, [argument(5), when(0, allow()), give(on_address)].concat()),
            when(
                calls.socketcall,
                [argument(0), when(1, give(on_socket)), when(3, give(on_address)), allow()]
                    .concat(),
            ),
            // A ring would make sockets, and wait, unseen.
            when(IO_URING_SETUP, give(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32)),
            allow(),
        ];
        program.extend(when(calls.set, body.concat()));
    }
    [program, allow()].concat()
}
