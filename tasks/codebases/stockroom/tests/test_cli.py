import pytest

from stockroom.cli import main

FILES = {
    "products": "\ufeffSKU,Name,Packs,Reorder_At\r\nTEA,Tea,tin=20,50\r\n\r\n",
    "receipts": "sku,batch,location,quantity,unit,expires\n"
    "TEA,T1,DRY-01,2,tin,2025-06-01\nTEA,T2,DRY-02,30,,\n",
    "moves": "sku,batch,from,to,quantity\nTEA,T2,DRY-02,TOP-01,\n",
    "counts": "sku,batch,location,counted\nTEA,T1,DRY-01,38\nTEA,T2,TOP-01,\n",
    "orders": "order,sku,quantity\nO1,tea,40\n",
}


@pytest.fixture
def run(tmp_path, capsys):
    for kind, text in FILES.items():
        (tmp_path / f"{kind}.csv").write_bytes(text.encode())

    def run(*args):
        status = main([str(tmp_path), *args, "--today", "2025-03-01"])
        out, err = capsys.readouterr()
        return status, [" ".join(line.split()) for line in out.splitlines()[1:]], err

    return run


def test_stock_report(run):
    assert run("stock") == (0, ["TEA Tea 68 28 yes 3 tin + 8 each"], "")


def test_picks_report(run):
    assert run("picks")[1] == ["O1 TEA T1 DRY-01 38", "O1 TEA T2 TOP-01 2"]


@pytest.mark.parametrize("clause", ["zone=dry", "quantity > 31", "expires<2026-01-01"])
def test_a_condition_narrows_a_report(run, clause):
    assert run("lots", "--where", clause)[1] == ["TEA T1 DRY-01 DRY 38 0 2025-06-01"]


def test_an_unknown_column_is_refused(run):
    status, _, err = run("movements", "--where", "colour=red")
    assert status == 1
    assert "no column 'colour'" in err


def test_a_bad_row_names_its_file_and_line(run, tmp_path):
    (tmp_path / "orders.csv").write_text("order,sku,quantity\n\nO1,COFFEE,1\n")
    assert run("stock") == (1, [], "stockroom: orders.csv line 3: no product 'COFFEE'\n")
