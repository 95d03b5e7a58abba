"""Networks and node attributes in rows and cells: text tables, workbooks and Parquet."""
