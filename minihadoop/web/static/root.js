// The cookie works only below the path that the token's link led to. Storage, unlike a cookie, belongs to one
// port, so that path is kept there, and plain addresses such as a job's tracking URL are sent on to it.
{
  const { root, refused } = document.documentElement.dataset;
  const known = localStorage.getItem("root");
  if (refused === undefined) {
    if (root) localStorage.setItem("root", root);
  } else if (known && known !== root) {
    location.replace(known + location.pathname.slice(root.length) + location.search + location.hash);
  }
}
