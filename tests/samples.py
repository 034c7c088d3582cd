"""Made-up storms in each format, for tests only."""

import io
import zipfile

import pandas as pd

from forecasting.api.tracks import load_tracks
from forecasting.reading.files import File
from forecasting.reading.options import ReadOptions

WINSTON = "2016041S14170"


def track(count=8, start="2027-01-24", storm="A", lon=176.0, wind_kt=30):
    """A storm that moves south-east, gaining 5 kt a fix; from the default longitude it crosses 180°."""
    steps = pd.Series(range(count))
    return pd.DataFrame(
        {
            "storm": storm,
            "time": pd.date_range(start, periods=count, freq="6h", tz="UTC"),
            "lat": (-12 - 0.4 * steps).round(1),
            "lon": ((lon + 0.8 * steps + 180) % 360 - 180).round(1),
            "wind_kt": wind_kt + 5.0 * steps,
        }
    )


def csv(frame, name="track.csv"):
    return File(name, frame.to_csv(index=False).encode())


def text(content, name="file.txt"):
    return File(name, content.encode())


def tracks(*files, **options):
    return load_tracks(files, options=ReadOptions(**options))


def fixes(*files, **options):
    return tracks(*files, **options).fixes


def _position(lat, lon):
    return f"{round(-10 * lat):3d}S, {round(10 * abs(lon)):4d}{'W' if lon < 0 else 'E'}"


def bdeck(frame, number=7, name="TESSA"):
    """Two lines a fix, as for two wind radii."""
    return "".join(
        f"SH, {number:02d}, {row.time:%Y%m%d%H},   , BEST,   0, {_position(row.lat, row.lon)}, "
        f"{row.wind_kt:3.0f},  990, TS, "
        f"{radius:3d}, NEQ{',    0' * 14}, {name:>10},\n"
        for row in frame.itertuples()
        for radius in (34, 50)
    )


def adeck(frame, aid="HWRF", number=7, basin="SH"):
    """One run, which starts at the frame's first row."""
    start = frame["time"].iloc[0]
    return "".join(
        f"{basin}, {number:02d}, {start:%Y%m%d%H}, 03, {aid}, {(row.time - start) // pd.Timedelta(hours=1):3d}, "
        f"{_position(row.lat, row.lon)}, {row.wind_kt:3.0f},    0, XX,\n"
        for row in frame.itertuples()
    )


def fiji(frame, name="Tessa", kind="GP Analysis Track"):
    header = f"# trackType={kind},baseTime={frame['time'].iloc[0]:%Y-%m-%dT%H:%M:%S}Z\n# DisturbanceId=2627-05F\n"
    header += f"# CycloneName={name}\n(Time->(Latitude,Longitude,MeanWind,WindGust))\n# Column Headings\n"
    header += "Time[fmt=yyyy-MM-dd'T'HH:mm:ss'Z'],Latitude,Longitude,MeanWind,WindGust\n# Start of data\n"
    return header + "".join(
        f"{row.time:%Y-%m-%dT%H:%M:%S}Z,{row.lat},{row.lon % 360:.1f},{row.wind_kt},NaN\n" for row in frame.itertuples()
    )


def ibtracs(frame, sid="2027024S12176", name="TESSA", atcf_id="SH072027", kind="main"):
    header = (
        "SID,BASIN,NAME,ISO_TIME,LAT,LON,TRACK_TYPE,IFLAG,USA_ATCF_ID,USA_WIND,NADI_WIND\n"
        " , , , ,degrees_north,degrees_east, , , ,kts,kts\n"
    )
    return header + "".join(
        f"{sid},SP,{name},{row.time:%Y-%m-%d %H:%M:%S},{row.lat},{row.lon},{kind},"
        f"O_______O______,{atcf_id},{row.wind_kt:g},46\n"
        for row in frame.itertuples()
    )


def zipped(name, members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return File(name, buffer.getvalue())


WARNING = """SUBJ/TROPICAL CYCLONE 07P (TESSA) WARNING NR 002//
   WARNING POSITION:
   311800Z --- NEAR 15.0S 179.0E
   MAX SUSTAINED WINDS - 065 KT, GUSTS 080 KT
   12 HRS, VALID AT:
   010600Z --- 16.0S 179.5W
   MAX SUSTAINED WINDS - 075 KT, GUSTS 090 KT
REMARKS: 01FEB27. MOVING SOUTHEAST.
"""
TCW = """WARNING    ATCG MIL 07P SWP 270131200000
2027013118 07P TESSA      002  01 130 09 SATL 030
T000 150S 1790E 065 R034 080 NE QD
T012 160S 1795W 075
NNNN
0727013112 145S1782E  55
0727013118 150S1790E  65
"""
ALERT = "ALERT    ATCG MIL 93X XXX 270210055000\n2027021006\n-15.0 160.0\n//\n"
ALERT += "9327021000 148S1595E  25\n9327021006 151S1602E  30\nNNNN\n"
ALERT_TEXT = """SUBJ/TROPICAL CYCLONE FORMATION ALERT (INVEST 93P)//
1. FORMATION IS POSSIBLE NEAR A LINE FROM 15.0S 160.0E TO 17.0S 163.0E. WINDS IN THE AREA ARE
ESTIMATED TO BE 28 TO 33 KNOTS. METSAT IMAGERY AT 100600Z INDICATES THAT A CIRCULATION
CENTER IS LOCATED NEAR 15.1S 160.2E.
"""
VITALS = """JTWC 07P TESSA     20270131 1800 150S 1790E 130 046 0980 1004 0300 33 030 -999 -999 -999 -999 D
NHC  02L BOB       20270131 1800 150N 0500W 270 046 0990 1010 0300 25 030 -999 -999 -999 -999 D
JTWC 07P TESSA     20273101 1200 145S 1782E 130 046 0985 1004 0300 28 030 -999 -999 -999 -999 D
"""
NRL = "07P TESSA 270131 1800 15.0S 179.0E SHEM 65 980\n07P SEVEN 270131 1200 14.5S 178.2E SHEM 55 985\n"
BOM = """A title line

NAME,DISTURBANCE_ID,TM,LAT,LON,MAX_WIND_SPD
Tessa ,AU202627_09U,2027-01-31 18:00, -15, 179, 30.8
unnamed ,AU190001_01U,1901-01-01 23:00, -15, 150,
"""
REUNION = """{"cyclone_trajectory": {"cyclone_id": "SWI$05/20262027", "cyclone_name": "TESSA", "features": [
{"properties": {"data_type": "analysis", "time": "2027-01-31T18:00:00Z",
 "cyclone_data": {"maximum_wind": {"wind_speed_kt": 57.2}}}, "geometry": {"coordinates": [179, -15]}},
{"properties": {"data_type": "forecast", "time": "2027-02-01T06:00:00Z",
 "cyclone_data": {"maximum_wind": {"wind_speed_kt": 66}}}, "geometry": {"coordinates": [180.5, -16]}},
{"properties": {"data_type": "uncertainty_cone"}, "geometry": {"coordinates": [[[0, 0]]]}}]}}
"""
_LAST = pd.DataFrame({"time": [pd.Timestamp("2027-01-31T18Z")], "lat": -15.0, "lon": 179.0, "wind_kt": 65.0})
ONE_FIX = {
    "b-deck": bdeck(_LAST),
    "warning": WARNING,
    "tcw": TCW,
    "vitals": VITALS,
    "nrl": NRL,
    "bom": BOM,
    "reunion": REUNION,
    "fiji": fiji(_LAST.assign(wind_kt=59.8)),
    "ibtracs": ibtracs(_LAST),
    "table": "Name;Date;Lat;Lon;Wind (km/h)\nTessa;31/01/2027 18:00;15,0S;179,0E;120,4\n",
}
"""Each says that Tessa was at 15°S 179°E with 65 kt (1-minute) at 18Z on 31 January 2027."""
