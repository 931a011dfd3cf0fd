"""The file reader: from what instruments and spreadsheets write to one unbroken series."""
