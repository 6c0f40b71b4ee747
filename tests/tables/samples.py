import numpy as np

from fuzzyglobal.tables.dataset import choose
from fuzzyglobal.tables.read import read_table

CLEAN = """speed,load,torque
1200,10.5,-3.25
2400,20.25,0.125
3100,35,7.5
950,41.75,12
4800,55.5,1.125
"""
NAMES = ("speed", "load", "torque")
VALUES = np.array([line.split(",") for line in CLEAN.splitlines()[1:]], dtype=float)


def table_of(folder, text, **layout):
    path = folder / "data.csv"
    path.write_bytes(text.encode())
    return read_table(path, **layout)


def read(folder, text, **layout):
    return choose(table_of(folder, text, **layout))
