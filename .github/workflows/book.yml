# Publishes the book on GitHub Pages. It runs only when started by hand, from the repository's Actions tab.
name: Book

on: workflow_dispatch

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y --no-install-recommends ca-certificates python3
      - uses: actions/checkout@v4
      - run: ./ladder book --output book
      - uses: actions/upload-pages-artifact@v3
        with:
          path: book

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
