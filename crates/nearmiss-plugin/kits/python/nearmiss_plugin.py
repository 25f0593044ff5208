"""Makes a Python program a backend of nearmiss. It needs Python 3.10, and no package.

Declare parameters and queries on a `Plugin`, and call its `serve`. A query's function builds whatever it needs from
the `Scene`, and returns another function, which answers one sample by its index. Both are timed here.
An answer is a number, a bool or None, or any nesting of them in lists, tuples, sets and arrays.
If that function has the parameter `counts=None`, it is given a `Counts` in one more pass, which is not timed.
A build may change the scene. It is run more than once, each time on a fresh one.
Whatever the program prints goes to standard error.
"""

import ctypes
import inspect
import os
import struct
import sys
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from time import perf_counter_ns
from typing import Any, Literal

Vec3 = tuple[float, float, float]
Box = tuple[Vec3, Vec3]
Guarantee = Literal["exact", "conservative", "sound", "approximate"]


SHAPES = ("hull", "box", "sphere", "ellipsoid", "capsule", "cylinder", "cone")


@dataclass
class Mesh:
    """`vertices` are those of the current frame, and some may belong to no triangle. `impacts` also has the `next`."""

    vertices: list[Vec3] = field(default_factory=list)
    triangles: list[tuple[int, int, int]] = field(default_factory=list)
    next: list[Vec3] = field(default_factory=list)
    deforms: bool = False
    shape: str = ""
    """In a convex scene, one of `SHAPES`. Only the first two have triangles."""
    sizes: Vec3 = (0.0, 0.0, 0.0)
    """A box's sides, the radii, or the radius and the length."""

    def bounds(self, triangle: int | None = None) -> Box:
        """The least and the greatest corner of one triangle, or of all."""
        triangles = self.triangles if triangle is None else [self.triangles[triangle]]
        x, y, z = zip(*(self.vertices[index] for corners in triangles for index in corners), strict=True)
        return (min(x), min(y), min(z)), (max(x), max(y), max(z))


@dataclass(frozen=True)
class Pose:
    """Places B in A's frame. The rotation is given row by row."""

    rotation: tuple[Vec3, Vec3, Vec3]
    translation: Vec3

    def apply(self, point: Vec3) -> Vec3:
        """The very point that the oracle takes."""
        (x, y, z), (a, b, c), t = point, self.rotation, self.translation
        return (
            a[0] * x + a[1] * y + a[2] * z + t[0],
            b[0] * x + b[1] * y + b[2] * z + t[1],
            c[0] * x + c[1] * y + c[2] * z + t[2],
        )


@dataclass
class Scene:
    """What its kind does not have is empty. `boxes` are the current frame's; the other lists go by sample."""

    query: str = ""
    samples: int = 0
    seed: int = 0
    threads: int = 1
    margin: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict)
    a: Mesh = field(default_factory=Mesh)
    b: Mesh = field(default_factory=Mesh)
    boxes: list[Box] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)
    points: list[Vec3] = field(default_factory=list)
    velocities: list[Vec3] = field(default_factory=list)
    spins: list[Vec3] = field(default_factory=list)
    quartets: list[tuple[Vec3, ...]] = field(default_factory=list)


@dataclass(slots=True)
class Counts:
    """The work of one sample."""

    volume_tests: int = 0
    triangle_tests: int = 0
    support_calls: int = 0
    iterations: int = 0


Ask = Callable[..., object]


@dataclass(frozen=True)
class Following:
    """Where the geometry changes, the build is repeated in every frame, unless it returns one of these.

    Then `update` is called instead, once the scene shows the new frame.
    """

    update: Callable[[], object]
    ask: Ask


Build = Callable[[Scene], Ask | Following]


class Unsupported(Exception):
    """Raise it from a build to refuse the scene. That is no failure."""


class Plugin:
    """Make it before anything is printed, since it takes standard output for itself."""

    def __init__(self, summary: str, version: str = "", citation: str = "", family: str = "") -> None:
        self._out = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        if listing := os.environ.get("NEARMISS_LOADED"):
            _list_loaded_files(listing)
        about = {"summary": summary, "version": version, "citation": citation, "family": family}
        self._description = [f"{key} {text}" for key, text in about.items() if text]
        self._readers: dict[str, Callable[[str], object]] = {}
        self._builds: dict[str, Build] = {}

    def flag(self, name: str, default: bool, help: str, only: Sequence[str] = ()) -> None:
        """Declares a parameter, as the next three do. `only` names the queries that it bears on, if not all."""
        self._declare(name, f"flag {name} {str(default).lower()} {help}", "true".__eq__, only)

    def integer(self, name: str, default: int, least: int, most: int, help: str, only: Sequence[str] = ()) -> None:
        self._declare(name, f"integer {name} {default} {least} {most} {help}", int, only)

    def number(self, name: str, default: float, least: float, most: float, help: str, only: Sequence[str] = ()) -> None:
        self._declare(name, f"number {name} {default} {least} {most} {help}", float, only)

    def choice(self, name: str, default: str, words: Sequence[str], help: str, only: Sequence[str] = ()) -> None:
        self._declare(name, f"choice {name} {default} {','.join(words)} {help}", str, only)

    def departure(self, text: str) -> None:
        """One way in which it differs from the paper that it cites. Reports print it."""
        self._description.append(f"departure {text}")

    def scenes(self, *kinds: str) -> None:
        """The kinds of scene on which it answers. Without this, `overlap` and `within` are asked of pairs."""
        self._description.append(f"scenes {' '.join(kinds)}")

    def answer(self, query: str, guarantee: Guarantee, build: Build) -> None:
        self._description.append(f"query {query} {guarantee}")
        self._builds[query] = build

    def serve(self) -> None:
        if sys.stdin.isatty():
            sys.exit("This is a plug-in of nearmiss. Name it in an experiment.")
        requests, stage = sys.stdin.buffer, _Stage(Scene(), lambda _: bool)
        while line := requests.readline():
            match line.decode().split():
                case ["hello", newest]:
                    self._reply([f"protocol {min(int(newest), 2)}", *self._description, "end"])
                case ["scene", query, samples, seed, threads]:
                    stage = _Stage(Scene(query, int(samples), int(seed), int(threads)), self._builds[query])
                case ["set", name, value]:
                    stage.scene.settings[name] = self._readers[name](value)
                case ["array", name, size]:
                    stage.arrays[name] = requests.read(int(size))
                case [request]:
                    self._reply(stage.serve(request))

    def _declare(self, name: str, line: str, read: Callable[[str], object], only: Sequence[str]) -> None:
        self._description += [line, f"only {' '.join(only)}"] if only else [line]
        self._readers[name] = read

    def _reply(self, lines: Iterable[str]) -> None:
        try:
            self._out.writelines(line.replace("\n", " ") + "\n" for line in lines)
        except Unsupported as refusal:
            self._reply([f"unsupported {refusal}"])
        self._out.flush()


class _Stage:
    """A scene with all its frames, and what is built on it."""

    def __init__(self, scene: Scene, build: Build) -> None:
        self.scene, self.build = scene, build
        self.arrays: dict[str, bytes] = {}
        self.frames: dict[str, bytes] = {}
        self.built: Ask | Following = bool
        self.heap = 0

    def take(self, name: str, data: bytes) -> None:
        scene, (side, _, part) = self.scene, name.partition(".")
        if part == "frames" or name == "boxes":
            self.frames[side] = data
            scene.a.deforms, scene.b.deforms = "a" in self.frames, "b" in self.frames
        elif part in ("vertices", "triangles"):
            setattr(getattr(scene, side), part, list(struct.iter_unpack("<3d" if part == "vertices" else "<3I", data)))
        elif part == "convex":
            kind, *sizes = struct.unpack("<4d", data)
            getattr(scene, side).shape, getattr(scene, side).sizes = SHAPES[int(kind)], tuple(sizes)
        elif name == "poses":
            scene.poses = [Pose((x, y, z), translation) for x, y, z, translation in _groups(data, 4)]
        elif name == "margin":
            (scene.margin,) = struct.unpack("<d", data)
        elif name == "quartets":
            scene.quartets = _groups(data, 8)
        elif name in ("points", "velocities", "spins"):
            setattr(scene, name, list(struct.iter_unpack("<3d", data)))

    def show(self, frame: int) -> None:
        scene, steps = self.scene, self.scene.query == "impacts"
        for name, data in self.frames.items():
            size = len(data) // (scene.samples + steps)
            now, following = (data[index * size : (index + 1) * size] for index in (frame, frame + 1))
            if name == "boxes":
                scene.boxes = _groups(now, 2)
            else:
                mesh = getattr(scene, name)
                mesh.vertices = list(struct.iter_unpack("<3d", now))
                mesh.next = list(struct.iter_unpack("<3d", following)) if steps else []

    def timed_build(self) -> int:
        before, start = _heap_bytes(), perf_counter_ns()
        self.built = self.build(self.scene)
        time, self.heap = perf_counter_ns() - start, _heap_bytes() - before
        return time

    def memory(self) -> int:
        """What glibc gave the timed build, a C library's share included, and the small objects that Python pools."""
        # Tracing is slow and takes memory, so it gets a build of its own.
        tracemalloc.start()
        self.built = self.build(self.scene)
        traces = tracemalloc.take_snapshot().traces
        tracemalloc.stop()
        if not _heap_bytes():
            return sum(trace.size for trace in traces)
        return max(self.heap, 0) + sum(trace.size for trace in traces if trace.size <= 512 and trace.domain == 0)

    def serve(self, request: str) -> Iterator[str]:
        if request in ("build", "memory"):
            self.built = bool
            for name, data in self.arrays.items():
                self.take(name, data)
            self.show(0)
            yield f"built {self.timed_build()}" if request == "build" else f"memory {self.memory()}"
        elif request == "time":
            yield f"time {self.time(self.ask())}"
        elif request == "floor":
            yield f"floor {min(self.time(lambda _: None) for _ in range(3))}"
        elif request == "counts":
            is_counting = _takes_counts(self.ask())
            for sample in range(self.scene.samples):
                counts = Counts()
                if is_counting:
                    self.update(sample)
                    self.ask()(sample, counts=counts)
                yield " ".join(["count", *(str(int(count)) for count in astuple(counts))])
            yield "end"
        else:
            for sample in range(self.scene.samples):
                update, ask = self.update(sample), self.ask()
                start = perf_counter_ns()
                answer = ask(sample)
                time = perf_counter_ns() - start
                yield f"time {time} {update}" if request == "times" else " ".join(["answer", *_words(answer)])
            yield "end"

    def time(self, ask: Ask) -> int:
        start = perf_counter_ns()
        for sample in range(self.scene.samples):
            ask(sample)
        return perf_counter_ns() - start

    def ask(self) -> Ask:
        if not callable(ask := self.built.ask if isinstance(self.built, Following) else self.built):
            raise TypeError("a build must return the function that answers a sample")
        return ask

    def update(self, frame: int) -> int:
        if not self.frames:
            return 0
        self.show(frame)
        start = perf_counter_ns()
        if isinstance(self.built, Following):
            self.built.update()
        else:
            self.built = self.build(self.scene)
        return perf_counter_ns() - start


class _HeapInfo(ctypes.Structure):
    _fields_ = [("values", ctypes.c_size_t * 10)]


def _heap_bytes() -> int:
    """The bytes that glibc has handed out, in its heap and in mappings of their own. Without glibc, 0."""
    ask = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
    if ask is None:
        return 0
    ask.restype = _HeapInfo
    values = ask().values
    return int(values[7] + values[4])


def _list_loaded_files(listing: str) -> None:
    """Tells nearmiss of each file that is imported or read, so that it reuses no result once that has changed."""
    out, standard = os.open(listing, os.O_WRONLY | os.O_APPEND), os.path.dirname(os.__file__)
    seen: set[str] = set()

    def note(file: str) -> None:
        folder, name = os.path.split(os.path.abspath(file))
        if os.path.basename(folder) == "__pycache__":
            folder, name = os.path.dirname(folder), name.partition(".")[0] + ".py"
        path = os.path.join(folder, name)
        if path not in seen and ("-packages" in folder or not path.startswith(standard + os.sep)):
            seen.add(path)
            os.write(out, os.fsencode(path) + b"\n")

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            note(os.fsdecode(arguments[0]))

    for module in list(sys.modules.values()):
        if file := getattr(module, "__dict__", {}).get("__file__"):
            note(file)
    sys.addaudithook(hook)


def _takes_counts(ask: Ask) -> bool:
    try:
        return "counts" in inspect.signature(ask).parameters
    except ValueError:  # A built-in function may have no signature.
        return False


def _groups(data: bytes, count: int) -> list[Any]:
    return list(zip(*[struct.iter_unpack("<3d", data)] * count, strict=True))


def _words(answer: Any) -> Iterator[str]:
    if isinstance(answer, str):
        yield answer
    elif isinstance(answer, Iterator):
        raise TypeError("the work of a generator would not be timed; make a list of the answer")
    elif isinstance(answer, Iterable) and getattr(answer, "ndim", 1) > 0:
        for item in answer:
            yield from _words(item)
    elif answer is not None:
        yield repr(float(answer))
