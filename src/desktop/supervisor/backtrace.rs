//! The stack of another process's thread, with the names of its functions.

use elf::{ElfBytes, abi, endian::AnyEndian};
use framehop::{
    CacheNative, ExplicitModuleSectionInfo, MayAllocateDuringUnwind, Module, UnwindRegsNative,
    Unwinder, UnwinderNative,
};
use std::collections::HashMap;
use std::ops::Range;
use std::os::unix::fs::FileExt;

const MOST_FRAMES: usize = 32;

/// The program counter, the stack pointer, the frame pointer and the link register.
pub type Registers = [u64; 4];

/// A file that a process has mapped as code.
struct Image {
    name: String,
    bytes: Vec<u8>,
    /// What is added to an address in the file to give one in the process.
    bias: u64,
}

struct Mapping<'a> {
    range: Range<u64>,
    offset: u64,
    path: &'a str,
}

/// A line of proc_pid_maps(5) that names a file.
fn mapping(line: &str) -> Option<Mapping<'_>> {
    let (mut fields, hex) = (line.split(' '), |digits| u64::from_str_radix(digits, 16).ok());
    let (start, end) = fields.next()?.split_once('-')?;
    let offset = hex(fields.nth(1)?)?;
    Some(Mapping { range: hex(start)?..hex(end)?, offset, path: &line[line.find('/')?..] })
}

impl Image {
    fn load(pid: i32, mapping: &Mapping) -> Option<Self> {
        let bytes = std::fs::read(format!("/proc/{pid}/root{}", mapping.path));
        let bytes = bytes.or_else(|_| std::fs::read(mapping.path)).ok()?;
        let file = ElfBytes::<AnyEndian>::minimal_parse(&bytes).ok()?;
        let is_mapped = |it: &elf::segment::ProgramHeader| {
            it.p_type == abi::PT_LOAD && it.p_flags & abi::PF_X != 0
        };
        let code = file.segments()?.iter().find(is_mapped)?;
        let start_of_file = mapping.range.start.wrapping_sub(mapping.offset);
        let bias = start_of_file.wrapping_add(code.p_offset).wrapping_sub(code.p_vaddr);
        Some(Self { name: mapping.path.rsplit('/').next()?.into(), bytes, bias })
    }

    fn module(&self, range: Range<u64>) -> Option<Module<Vec<u8>>> {
        let file = ElfBytes::<AnyEndian>::minimal_parse(&self.bytes).ok()?;
        let section = |name| {
            let header = file.section_header_by_name(name).ok()??;
            let data = file.section_data(&header).ok()?.0.to_vec();
            Some((header.sh_addr..header.sh_addr + header.sh_size, data))
        };
        let (eh_frame_svma, eh_frame) = section(".eh_frame").unzip();
        let (eh_frame_hdr_svma, eh_frame_hdr) = section(".eh_frame_hdr").unzip();
        let sections = ExplicitModuleSectionInfo {
            eh_frame_svma,
            eh_frame,
            eh_frame_hdr_svma,
            eh_frame_hdr,
            ..Default::default()
        };
        Some(Module::new(self.name.clone(), range, self.bias, sections))
    }

    /// The file with its symbols, where distributions install that.
    fn debug_file(&self) -> Option<Vec<u8>> {
        let file = ElfBytes::<AnyEndian>::minimal_parse(&self.bytes).ok()?;
        let header = file.section_header_by_name(".note.gnu.build-id").ok()??;
        let elf::note::Note::GnuBuildId(id) = file.section_data_as_notes(&header).ok()?.next()?
        else {
            return None;
        };
        let id: String = id.0.iter().map(|byte| format!("{byte:02x}")).collect();
        let (folder, name) = id.split_at_checked(2)?;
        std::fs::read(format!("/usr/lib/debug/.build-id/{folder}/{name}.debug")).ok()
    }

    fn describe(&self, address: u64) -> String {
        let own = address.wrapping_sub(self.bias);
        match function_at(&self.bytes, own).or_else(|| function_at(&self.debug_file()?, own)) {
            Some(function) => format!("{function:.200} ({})", self.name),
            None => format!("{}+{own:#x}", self.name),
        }
    }
}

fn function_at(file: &[u8], address: u64) -> Option<String> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(file).ok()?;
    let mut tables =
        [file.symbol_table(), file.dynamic_symbol_table()].into_iter().flatten().flatten();
    let name = tables.find_map(|(symbols, names)| {
        let holds = |it: &elf::symbol::Symbol| {
            it.st_symtype() == abi::STT_FUNC && address.wrapping_sub(it.st_value) < it.st_size
        };
        names.get(symbols.iter().find(holds)?.st_name as usize).ok()?.split('@').next()
    })?;
    let demangled = cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"));
    Some(demangled.and_then(|it| it.demangle().ok()).unwrap_or(name.into()))
}

/// A line for each frame from the innermost on, each after a newline. The probe's own are left out.
pub fn lines(pid: i32, [pc, sp, fp, lr]: Registers) -> String {
    let Ok(memory) = std::fs::File::open(format!("/proc/{pid}/mem")) else { return String::new() };
    let maps = std::fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let mappings: Vec<_> = maps.lines().filter_map(mapping).collect();
    let mut read_word = |address| {
        let mut word = [0; 8];
        memory.read_exact_at(&mut word, address).map(|()| u64::from_ne_bytes(word)).map_err(drop)
    };
    let mut unwinder = UnwinderNative::<Vec<u8>, MayAllocateDuringUnwind>::new();
    let (mut cache, mut images) = (CacheNative::new(), HashMap::new());
    let mut registers =
        UnwindRegsNative::new(if cfg!(target_arch = "x86_64") { pc } else { lr }, sp, fp);
    let (mut next, mut frames) =
        (Some(framehop::FrameAddress::from_instruction_pointer(pc)), Vec::new());
    for _ in 0..2 * MOST_FRAMES {
        let Some(frame) = next else { break };
        let address = frame.address_for_lookup();
        let image = mappings.iter().find(|it| it.range.contains(&address)).and_then(|mapping| {
            let load = || {
                let image = Image::load(pid, mapping)?;
                image
                    .module(mapping.range.clone())
                    .into_iter()
                    .for_each(|it| unwinder.add_module(it));
                Some(image)
            };
            images.entry(mapping.range.start).or_insert_with(load).as_ref()
        });
        if image.is_none_or(|image| image.name != "probe.so") {
            frames.push(image.map_or(format!("{address:#x}"), |image| image.describe(address)));
        }
        let caller = unwinder.unwind_frame(frame, &mut registers, &mut cache, &mut read_word);
        next = caller.ok().flatten().and_then(framehop::FrameAddress::from_return_address);
    }
    let numbered = frames.iter().take(MOST_FRAMES).enumerate();
    numbered.map(|(number, frame)| format!("\n  #{number} {frame}")).collect()
}

/// The same for a living thread, which is stopped for a moment. Empty if a debugger has it.
#[expect(unsafe_code, reason = "rustix has no ptrace")]
pub fn of_thread(pid: i32, tid: i32) -> String {
    /// The places of [`Registers`] in a `user_regs_struct` that is read as words.
    const PLACES: [usize; 4] =
        if cfg!(target_arch = "x86_64") { [16, 19, 4, 16] } else { [32, 31, 29, 30] };
    let mut words = [0u64; 34];
    let mut room =
        libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(&words) };
    let trace = |request, address: usize, data: *mut libc::iovec| {
        // SAFETY: only PTRACE_GETREGSET uses `data`, and fills no more of `words` than `room` says.
        unsafe { libc::ptrace(request, tid, address, data) == 0 }
    };
    let none = std::ptr::null_mut();
    if !trace(libc::PTRACE_SEIZE, 0, none) {
        return String::new();
    }
    trace(libc::PTRACE_INTERRUPT, 0, none);
    // `waitpid` could reap the process, whose status is wanted elsewhere.
    let has_stopped = (0..2000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        trace(libc::PTRACE_GETREGSET, libc::NT_PRSTATUS as usize, &raw mut room)
    });
    let lines =
        if has_stopped { lines(pid, PLACES.map(|place| words[place])) } else { String::new() };
    trace(libc::PTRACE_DETACH, 0, none);
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_mapped_file_is_a_mapping() {
        let line = "7f00-7f80 r-xp 00026000 fe:00 131  /usr/lib/odd name.so";
        let found = super::mapping(line).unwrap();
        assert_eq!(
            (found.range, found.offset, found.path),
            (0x7f00..0x7f80, 0x26000, "/usr/lib/odd name.so")
        );
        assert!(super::mapping("7f00-7f80 rw-p 00000000 00:00 0  [stack]").is_none());
    }
}
