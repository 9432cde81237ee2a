"""Files for other programs: models, tables, reports and animations."""
