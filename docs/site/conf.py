"""Sphinx settings for the site. Nothing is fetched, while building or while reading."""

project = html_title = "Decision trees"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
html_theme = "furo"
html_static_path = ["static"]
html_css_files, html_js_files = ["course.css"], ["course.js"]
html_show_copyright = html_copy_source = False
default_role = "py:obj"  # a link, wherever the name is in the reference

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 2
nb_execution_mode = "off"  # the tests prove that the stored outputs are true
nb_render_markdown_format = "myst"

autodoc_member_order = "bysource"
autodoc_default_options = {
    "exclude-members": "set_fit_request, set_score_request, set_split_request"
}
autodoc_typehints = "none"
