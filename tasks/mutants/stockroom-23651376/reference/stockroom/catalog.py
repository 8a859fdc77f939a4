"""The products that the warehouse knows."""

from collections.abc import Iterator

from .errors import BadInput, NotFound
from .units import PIECE, unit_name


class Product:
    """Something that can be stocked. `packs` maps a unit to the pieces in it."""

    def __init__(
        self,
        sku: str,
        name: str,
        reorder_at: int | None = None,
        packs: dict[str, int] | None = None,
    ):
        self.sku = sku.strip().upper()
        self.name = name
        self.reorder_at = reorder_at
        self.packs = dict(packs or {})

    def define_pack(self, unit: str, size: int) -> None:
        """Add a pack to this product, or change the size of one."""
        unit = unit_name(unit)
        if unit == PIECE or size < 1:
            raise BadInput(f"{self.sku} cannot have a pack {unit}={size}")
        self.packs[unit] = size

    def needs_reorder(self, available: int) -> bool:
        return self.reorder_at is not None and available <= self.reorder_at


class Catalog:
    """Products by SKU, in any letter case."""

    def __init__(self) -> None:
        self._products: dict[str, Product] = {}

    def add(self, product: Product) -> Product:
        if product.sku in self._products:
            raise BadInput(f"product {product.sku} is listed twice")
        self._products[product.sku] = product
        return product

    def get(self, sku: str) -> Product:
        try:
            return self._products[sku.strip().upper()]
        except KeyError:
            raise NotFound(f"no product {sku!r}") from None

    def __iter__(self) -> Iterator[Product]:
        return (self._products[sku] for sku in sorted(self._products))
