"""Three midnights, and where a chart must put them in any time zone."""

CSV = "day,y\n2024-03-01,2\n2024-03-02,2\n2024-03-03,4\n"
# As Plotly has understood them: the points, then the ends of the fitted line.
READ = """document.querySelector(".gd-plot").calcdata.slice(1, 3).flat()
    .map(({ x }) => new Date(x).toISOString().slice(5, 16))"""
DRAWN = ["03-01T00:00", "03-02T00:00", "03-03T00:00", "02-29T22:04", "03-03T01:55"]
