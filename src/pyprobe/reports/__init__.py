"""Results as tables, JSON, pictures, pages and workbooks. Reports compute no figures."""
