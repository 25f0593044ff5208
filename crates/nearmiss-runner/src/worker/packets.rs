//! A worker's replies, on a pipe that they share with whatever its backend prints.
//!
//! Windows has no safe way to give a child a further pipe, or to redirect a process's own standard
//! output. So replies go in marked packets, and the runner takes all between those for printed text.
//! A packet is one write that the system does not split. It thus needs no lock, which a C library
//! or a child process would not take.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};

/// No UTF-8 text has its first byte. Nor does the rest of it, so a failed match hides no other.
const MARK: &[u8] = b"\xFF\0nearmiss\xFE\x01";
const HEADER: usize = MARK.len() + size_of::<u16>();
/// POSIX's `PIPE_BUF`. Windows makes the writes to one pipe take turns, whatever their length.
const ATOMIC_WRITE: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

/// The worker's end. Each write is a packet: the mark, a length, and so many bytes.
pub(super) struct PacketWriter<W>(W);

impl PacketWriter<File> {
    /// Goes past the buffer of [`io::stdout`], which would split a packet at a line's end.
    pub(super) fn on_stdout() -> io::Result<Self> {
        #[cfg(unix)]
        let pipe = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
        #[cfg(windows)]
        let pipe = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
        Ok(Self(pipe?.into()))
    }
}

impl<W: Write> Write for PacketWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let payload = &bytes[..bytes.len().min(ATOMIC_WRITE - HEADER)];
        self.0.write_all(&[MARK, &(payload.len() as u16).to_le_bytes(), payload].concat())?;
        Ok(payload.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The runner's end. It reads as the packets' bytes, and passes all else on to `printed`.
pub(super) struct PacketReader<R, W> {
    pipe: R,
    printed: W,
    /// The unread bytes of the current packet.
    left: usize,
}

impl<R: BufRead, W: Write> PacketReader<R, W> {
    pub(super) fn new(pipe: R, printed: W) -> Self {
        Self { pipe, printed, left: 0 }
    }

    /// `false` if the pipe ends first.
    fn skip_past_mark(&mut self) -> io::Result<bool> {
        let mut matched = 0;
        while matched < MARK.len() {
            let available = self.pipe.fill_buf()?;
            let used = match available.first() {
                None => return self.printed.write_all(&MARK[..matched]).map(|()| false),
                Some(&byte) if byte == MARK[matched] => {
                    matched += 1;
                    1
                }
                Some(_) => {
                    let text = available.split(|&byte| byte == MARK[0]).next().unwrap_or_default();
                    self.printed.write_all(&MARK[..std::mem::take(&mut matched)])?;
                    self.printed.write_all(text)?;
                    text.len()
                }
            };
            self.pipe.consume(used);
        }
        Ok(true)
    }
}

impl<R: BufRead, W: Write> Read for PacketReader<R, W> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 {
            if !self.skip_past_mark()? {
                return Ok(0);
            }
            let mut length = [0; 2];
            self.pipe.read_exact(&mut length)?;
            self.left = u16::from_le_bytes(length).into();
        }
        let wanted = buffer.len().min(self.left);
        self.pipe.read(&mut buffer[..wanted]).inspect(|count| self.left -= count)
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::thread;

    use super::*;

    /// The replies, and the printed text.
    fn separated(pipe: impl BufRead) -> (Vec<u8>, Vec<u8>) {
        let (mut replies, mut printed) = (Vec::new(), Vec::new());
        PacketReader::new(pipe, &mut printed).read_to_end(&mut replies).unwrap();
        (replies, printed)
    }

    #[test]
    fn output_that_starts_like_a_mark_is_only_output() {
        for (cut, buffered) in (0..MARK.len()).flat_map(|cut| [(cut, 1), (cut, 5), (cut, 999)]) {
            let stray = [b"no line end", &MARK[..cut]].concat();
            let mut writer = PacketWriter(stray.clone());
            writer.write_all(MARK).unwrap();
            let pipe = [&writer.0[..], &stray].concat();
            let found = separated(BufReader::with_capacity(buffered, &pipe[..]));
            assert_eq!(found, (MARK.to_vec(), stray.repeat(2)));
        }
    }

    #[test]
    fn a_long_reply_survives_a_thread_that_writes_to_its_pipe() {
        let reply = Vec::from_iter((0..2_000_000_u32).map(|it| (it % 251) as u8));
        let ((output, input), is_sent) = (io::pipe().unwrap(), &AtomicBool::new(false));
        let (mut shared, sent) = (input.try_clone().unwrap(), &reply);
        let (replies, printed) = thread::scope(|scope| {
            shared.write_all(b"x").unwrap();
            scope.spawn(move || {
                while !is_sent.load(Ordering::Relaxed) {
                    shared.write_all(&[b'x'; 5000]).unwrap();
                }
            });
            scope.spawn(move || {
                PacketWriter(input).write_all(sent).unwrap();
                is_sent.store(true, Ordering::Relaxed);
            });
            separated(BufReader::new(output))
        });
        assert!(replies == reply);
        assert!(!printed.is_empty() && printed.iter().all(|&byte| byte == b'x'));
    }
}
