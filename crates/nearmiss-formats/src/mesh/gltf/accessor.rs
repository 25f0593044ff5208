//! Typed arrays in buffers. Every range is checked once, and then any element can be read.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked::Valid;

use super::buffers::Buffers;
use super::document::Document;
use super::item;

/// An accessor whose elements have `N` components.
pub(super) struct Accessor<'a, const N: usize> {
    pub(super) count: usize,
    /// Without it, every element is zero.
    dense: Option<Array<'a, N>>,
    /// Rising indices, and the elements that replace those.
    sparse: Option<(Vec<usize>, Array<'a, N>)>,
}

/// How many elements an accessor claims to have.
pub(super) fn count(document: &Document, index: usize) -> Result<usize, String> {
    Ok(size(item(&document.accessors, "accessors", index)?.count.0))
}

impl<'a, const N: usize> Accessor<'a, N> {
    /// For an accessor whose count decides how much is read. No bytes bound the count of one that
    /// is all but zero.
    pub(super) fn stored(
        document: &Document,
        buffers: &'a Buffers<'_, '_>,
        index: usize,
    ) -> Result<Self, String> {
        let accessor = Self::new(document, buffers, index)?;
        let replaced = accessor.sparse.as_ref().map_or(0, |(indices, _)| indices.len());
        if accessor.dense.is_none() && accessor.count > 16 * replaced {
            let cure = "export the file without compression";
            return Err(format!(
                "`accessors[{index}]`: it has no `bufferView`, and so next to no data; {cure}"
            ));
        }
        Ok(accessor)
    }

    pub(super) fn new(
        document: &Document,
        buffers: &'a Buffers<'_, '_>,
        index: usize,
    ) -> Result<Self, String> {
        let accessor = item(&document.accessors, "accessors", index)?;
        Self::checked(accessor, buffers).map_err(|fault| format!("`accessors[{index}]`: {fault}"))
    }

    fn checked(
        accessor: &gltf::json::Accessor,
        buffers: &'a Buffers<'_, '_>,
    ) -> Result<Self, String> {
        let (shape, name) = match N {
            1 => (Type::Scalar, "SCALAR"),
            3 => (Type::Vec3, "VEC3"),
            16 => (Type::Mat4, "MAT4"),
            _ => (Type::Vec4, "VEC4"),
        };
        let (Valid(component), true) = (accessor.component_type, accessor.type_ == Valid(shape))
        else {
            return Err(format!(
                "it must be a {name} of a known `componentType`; export the file again"
            ));
        };
        let (scalar, count) =
            (Scalar { kind: component.0, normalized: accessor.normalized }, size(accessor.count.0));
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let dense = accessor
            .buffer_view
            .map(|view| Array::new(buffers.view(view.value())?, offset, count, scalar));
        let sparse = accessor
            .sparse
            .as_ref()
            .map(|sparse| Self::replacements(sparse, count, scalar, buffers));
        Ok(Self { count, dense: dense.transpose()?, sparse: sparse.transpose()? })
    }

    fn replacements(
        Sparse { count: replaced, indices, values, .. }: &Sparse,
        count: usize,
        scalar: Scalar,
        buffers: &'a Buffers<'_, '_>,
    ) -> Result<(Vec<usize>, Array<'a, N>), String> {
        let Valid(kind) = indices.component_type else {
            return Err(
                "its sparse indices are not unsigned integers; export the file again".into()
            );
        };
        let (replaced, whole) = (size(replaced.0), Scalar { kind: kind.0, normalized: false });
        let view = buffers.view(indices.buffer_view.value())?;
        let indices = Array::<1>::new(view, indices.byte_offset.0, replaced, whole)?;
        let indices: Vec<usize> = (0..replaced).map(|k| indices.get(k)[0] as usize).collect();
        if !indices.is_sorted_by(|a, b| a < b) || indices.last().is_some_and(|&last| last >= count)
        {
            return Err(format!(
                "its sparse indices must rise, and stay below {count}; export the file again"
            ));
        }
        Ok((
            indices,
            Array::new(
                buffers.view(values.buffer_view.value())?,
                values.byte_offset.0,
                replaced,
                scalar,
            )?,
        ))
    }

    /// `index` must be below `count`.
    pub(super) fn get(&self, index: usize) -> [f64; N] {
        if let Some((indices, values)) = &self.sparse
            && let Ok(position) = indices.binary_search(&index)
        {
            return values.get(position);
        }
        self.dense.as_ref().map_or([0.0; N], |dense| dense.get(index))
    }
}

fn size(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

struct Array<'a, const N: usize> {
    bytes: &'a [u8],
    stride: usize,
    scalar: Scalar,
}

impl<'a, const N: usize> Array<'a, N> {
    fn new(
        view: (&'a [u8], Option<usize>),
        offset: u64,
        count: usize,
        scalar: Scalar,
    ) -> Result<Self, String> {
        let (bytes, width) = (view.0, N * scalar.kind.size());
        let stride = view.1.unwrap_or(width);
        if stride < width {
            return Err(format!(
                "a `byteStride` of {stride} is below its {width} bytes; export the file again"
            ));
        }
        let needed = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(width));
        let bytes =
            bytes.get(size(offset)..).and_then(|rest| rest.get(..needed)).ok_or_else(|| {
                format!(
                    "{count} elements from byte {offset} do not fit in {} bytes; export the file \
                again",
                    bytes.len()
                )
            })?;
        Ok(Self { bytes, stride, scalar })
    }

    fn get(&self, index: usize) -> [f64; N] {
        let width = self.scalar.kind.size();
        std::array::from_fn(|k| self.scalar.read(&self.bytes[index * self.stride + k * width..]))
    }
}

#[derive(Clone, Copy)]
struct Scalar {
    kind: ComponentType,
    /// Whether an integer stands for a fraction of its greatest value.
    normalized: bool,
}

impl Scalar {
    fn read(self, at: &[u8]) -> f64 {
        let (value, greatest): (f64, f64) = match self.kind {
            ComponentType::F32 => return f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            ComponentType::U32 => {
                (u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(), u32::MAX.into())
            }
            ComponentType::U16 => (u16::from_le_bytes([at[0], at[1]]).into(), u16::MAX.into()),
            ComponentType::I16 => (i16::from_le_bytes([at[0], at[1]]).into(), i16::MAX.into()),
            ComponentType::U8 => (at[0].into(), u8::MAX.into()),
            ComponentType::I8 => (at[0].cast_signed().into(), i8::MAX.into()),
        };
        if self.normalized { (value / greatest).max(-1.0) } else { value }
    }
}
