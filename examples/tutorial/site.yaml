mirror: quay.example:8443/mirror
repositories:
  - source: git://git.example.com/shop.git
    mirror: git://git.corp.example/shop.git
