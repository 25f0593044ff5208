//! Measures how the time and the memory of loading a mesh grow with its size, in each format.
//!
//! `cargo run --release -p nearmiss-core --example load [TRIANGLES]...` prints a Markdown table.
//! Each load has a process of its own, whose CPU time and peak resident memory it reports. That
//! needs Linux.

mod write;

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use nearmiss_core::meshes::Shape;
use nearmiss_core::{Params, Value};
use nearmiss_formats::{FileKind, parse_mesh};

const RUNS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let sizes: Vec<i64> = match &arguments[..] {
        [flag, path] if flag == "--file" => return load(Path::new(path)),
        [] => vec![50_000, 500_000, 5_000_000],
        sizes => sizes.iter().map(|size| size.parse()).collect::<Result<_, _>>()?,
    };
    let folder = tempfile::tempdir()?;
    let mut rows = write::FORMATS.map(|(name, ..)| format!("| {name} |"));
    for &size in &sizes {
        let settings = [("triangles".to_owned(), Value::Integer(size))].into();
        let torus = Params::read(&settings, |params| Shape::new("torus", params))?
            .0
            .ok_or("no torus")?
            .mesh(1)?;
        for ((_, extension, write), row) in write::FORMATS.iter().zip(&mut rows) {
            let path = folder.path().join("mesh").with_extension(extension);
            let mut file = BufWriter::new(File::create(&path)?);
            write(&torus, &mut file).and_then(|()| file.flush())?;
            let mut runs = (0..RUNS).map(|_| measure(&path)).collect::<Result<Vec<_>, _>>()?;
            runs.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let ([ms, peak], bytes) = (runs[RUNS / 2], fs::metadata(&path)?.len() as f64);
            *row += &format!(" {:.1}, {ms:.0}, {:.0} |", bytes / 1e6, peak / 1e6);
            fs::remove_file(path)?;
        }
    }
    println!("Each cell: MB of file, ms of CPU time, MB of peak memory.\n");
    println!(
        "| format |{}",
        sizes.iter().map(|size| format!(" {size} triangles |")).collect::<String>()
    );
    println!("|---|{}\n{}", "---|".repeat(sizes.len()), rows.join("\n"));
    Ok(())
}

fn measure(path: &Path) -> Result<[f64; 2], Box<dyn Error>> {
    let output = Command::new(std::env::current_exe()?).arg("--file").arg(path).output()?;
    let text = String::from_utf8(output.stdout)?;
    let (ms, peak) = text
        .trim()
        .split_once(' ')
        .ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok([ms.parse()?, peak.parse()?])
}

/// Prints the milliseconds and the bytes that loading takes.
fn load(path: &Path) -> Result<(), Box<dyn Error>> {
    let start = cpu_ms();
    let mesh =
        parse_mesh(path, &FileKind::Mesh.read(path)?, &mut |buffer| FileKind::Buffer.read(buffer))?;
    let ms = cpu_ms() - start;
    std::hint::black_box(mesh);
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    println!("{ms} {}", 1024 * peak.ok_or("no peak memory")?.parse::<u64>()?);
    Ok(())
}

#[cfg(unix)]
fn cpu_ms() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

#[cfg(not(unix))]
fn cpu_ms() -> f64 {
    f64::NAN
}
