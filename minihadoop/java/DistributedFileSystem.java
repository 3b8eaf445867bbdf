package org.apache.hadoop.hdfs;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.JsonSerialization;
import org.apache.hadoop.util.Progressable;

/**
 * minihadoop's store as Java sees it: a WebHDFS client of the endpoint that the launcher runs.
 *
 * <p>It has the name of HDFS's own client and comes first on the class path, because programs
 * name that class in fs.hdfs.impl and cast to it.
 */
public class DistributedFileSystem extends FileSystem {
  private static final int BUFFER = 256 * 1024;

  private final Set<Upload> unclosed = ConcurrentHashMap.newKeySet();
  private URI uri;
  private boolean isStore;
  private String server;
  private String token;
  private SSLSocketFactory tls;
  private String user;
  private Path workingDirectory;

  /** The same for FileContext, which the distributed cache uses. */
  public static class Delegate extends DelegateToFileSystem {
    public Delegate(URI uri, Configuration conf) throws IOException, URISyntaxException {
      super(uri, new DistributedFileSystem(), conf, uri.getScheme(), true);
    }
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    setConf(conf);
    String authority = name.getAuthority() == null ? "localhost:8020" : name.getAuthority();
    uri = URI.create(name.getScheme() + "://" + authority);
    isStore = "hdfs".equalsIgnoreCase(name.getScheme());
    if (isStore) {
      server = System.getenv("MINIHADOOP_STORE_URL");
      token = System.getenv("MINIHADOOP_STORE_TOKEN");
    } else if (uri.toString().equalsIgnoreCase(System.getenv("MINIHADOOP_REMOTE_FS"))) {
      server = System.getenv("MINIHADOOP_REMOTE_URL");
      token = System.getenv("MINIHADOOP_REMOTE_TOKEN");
      String certificates = System.getenv("MINIHADOOP_REMOTE_CA");
      tls = certificates == null ? null : trusting(certificates);
    } else {
      throw new IOException("A Java program reaches " + uri + " only if that is its fs.defaultFS,"
          + " set in the configuration folder or with -fs");
    }
    user = UserGroupInformation.getCurrentUser().getShortUserName();
    workingDirectory = getHomeDirectory();
  }

  @Override
  public String getScheme() {
    return uri == null ? "hdfs" : uri.getScheme();
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  protected int getDefaultPort() {
    return 8020;
  }

  /** There are no delegation tokens to fetch, so the host's name is never looked up. */
  @Override
  public String getCanonicalServiceName() {
    return null;
  }

  /** Every hdfs:// authority is the one store. */
  @Override
  protected void checkPath(Path path) {
    if (!(isStore && "hdfs".equalsIgnoreCase(path.toUri().getScheme()))) {
      super.checkPath(path);
    }
  }

  @Override
  public Path getHomeDirectory() {
    return new Path(uri.getScheme(), uri.getAuthority(), "/user/" + user);
  }

  @Override
  public Path getWorkingDirectory() {
    return workingDirectory;
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    workingDirectory = makeQualified(folder);
  }

  @Override
  @SuppressWarnings("deprecation")
  public long getDefaultBlockSize() {
    return getConf().getLongBytes("dfs.blocksize", 128 << 20);
  }

  @Override
  @SuppressWarnings("deprecation")
  public short getDefaultReplication() {
    return (short) getConf().getInt("dfs.replication", 1);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return status(path, field(call("GET", "GETFILESTATUS", path), "FileStatus"));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    Map<?, ?> listing = field(call("GET", "LISTSTATUS", path), "FileStatuses");
    return ((List<?>) listing.get("FileStatus"))
        .stream().map(entry -> status(path, (Map<?, ?>) entry)).toArray(FileStatus[]::new);
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) throws IOException {
    if (!isStore || file.isDirectory() || file.getLen() == 0) { // an old HDFS lacks the operation
      return super.getFileBlockLocations(file, start, length);
    }
    Map<?, ?> answer = call("GET", "GETFILEBLOCKLOCATIONS", file.getPath(), "offset", start, "length", length);
    return ((List<?>) field(answer, "BlockLocations").get("BlockLocation"))
        .stream().map(block -> location((Map<?, ?>) block)).toArray(BlockLocation[]::new);
  }

  @Override
  public ContentSummary getContentSummary(Path path) throws IOException {
    Map<?, ?> totals = field(call("GET", "GETCONTENTSUMMARY", path), "ContentSummary");
    return new ContentSummary.Builder()
        .length(number(totals, "length"))
        .fileCount(number(totals, "fileCount"))
        .directoryCount(number(totals, "directoryCount"))
        .spaceConsumed(number(totals, "spaceConsumed"))
        .quota(number(totals, "quota"))
        .spaceQuota(number(totals, "spaceQuota"))
        .build();
  }

  @Override
  public FsStatus getStatus(Path path) throws IOException {
    Map<?, ?> space = field(call("GET", "GETSTATUS", new Path("/")), "FsStatus");
    return new FsStatus(number(space, "capacity"), number(space, "used"), number(space, "remaining"));
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    FileStatus status = getFileStatus(path);
    if (status.isDirectory()) {
      throw new FileNotFoundException("Path is not a file: " + absolute(path));
    }
    return new FSDataInputStream(new BufferedFSInputStream(new Download(status), 64 * 1024));
  }

  /** As in HDFS, the file exists from now on, and a refusal comes now rather than on closing. */
  @Override
  public FSDataOutputStream create(Path path, FsPermission permission, boolean overwrite, int bufferSize,
      short replication, long blockSize, Progressable progress) throws IOException {
    String mode = masked(permission == null ? FsPermission.getFileDefault() : permission);
    finish(send("PUT", url("CREATE", path, "overwrite", overwrite, "permission", mode,
        "replication", replication, "blocksize", blockSize)));
    return new FSDataOutputStream(new Upload(makeQualified(path)), statistics);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) throws IOException {
    return new FSDataOutputStream(new Upload(makeQualified(path)), statistics, getFileStatus(path).getLen());
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    String mode = masked(permission == null ? FsPermission.getDirDefault() : permission);
    return succeeds("PUT", "MKDIRS", path, "permission", mode);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    return succeeds("PUT", "RENAME", source, "destination", absolute(target));
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return succeeds("DELETE", "DELETE", path, "recursive", recursive);
  }

  @Override
  public boolean truncate(Path path, long length) throws IOException {
    return succeeds("POST", "TRUNCATE", path, "newlength", length);
  }

  @Override
  public boolean setReplication(Path path, short replication) throws IOException {
    return succeeds("PUT", "SETREPLICATION", path, "replication", replication);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    call("PUT", "SETPERMISSION", path, "permission", Integer.toOctalString(permission.toShort()));
  }

  @Override
  public void setOwner(Path path, String owner, String group) throws IOException {
    call("PUT", "SETOWNER", path, "owner", owner, "group", group);
  }

  @Override
  public void setTimes(Path path, long modified, long accessed) throws IOException {
    call("PUT", "SETTIMES", path, "modificationtime", modified, "accesstime", accessed);
  }

  /** Hadoop calls this as the JVM exits. As in HDFS, it completes the files that were left open. */
  @Override
  public void close() throws IOException {
    for (Upload upload : unclosed) {
      upload.close();
    }
    super.close();
  }

  /** One response is read for as long as the reader moves forward. */
  private class Download extends FSInputStream {
    private final FileStatus file;
    private HttpURLConnection connection;
    private InputStream body;
    private long position;

    Download(FileStatus file) {
      this.file = file;
    }

    @Override
    public synchronized int read(byte[] buffer, int offset, int length) throws IOException {
      if (length == 0 || position >= file.getLen()) {
        return length == 0 ? 0 : -1;
      }
      int wanted = (int) Math.min(length, file.getLen() - position);
      int count = body == null ? -1 : body.read(buffer, offset, wanted);
      if (count < 0) { // a response that broke off cannot say why, but the next one will
        close();
        connection = request("GET", located("GET", url("OPEN", file.getPath(), "offset", position)));
        body = checked(connection).getInputStream();
        count = body.read(buffer, offset, wanted);
      }
      if (count < 0) {
        throw new EOFException(file.getPath() + " ended at byte " + position + " of " + file.getLen());
      }
      position += count;
      statistics.incrementBytesRead(count);
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public synchronized void seek(long target) throws IOException {
      if (target < 0 || target > file.getLen()) {
        throw new EOFException(target < 0 ? "Cannot seek to negative offset" : "Cannot seek after EOF");
      }
      if (body != null && target >= position && target - position <= BUFFER) {
        body.skipNBytes(target - position);
      } else {
        close();
      }
      position = target;
    }

    @Override
    public synchronized long getPos() {
      return position;
    }

    @Override
    public synchronized int available() {
      return (int) Math.min(file.getLen() - position, Integer.MAX_VALUE);
    }

    @Override
    public boolean seekToNewSource(long target) {
      return false;
    }

    @Override
    public synchronized void close() throws IOException {
      if (body != null && position < file.getLen()) {
        connection.disconnect(); // rather than drain the rest
      } else if (body != null) {
        body.close();
      }
      body = null;
    }
  }

  /** What is written until the next hflush or close is one append, streamed. */
  private class Upload extends OutputStream implements Syncable {
    private final Path path;
    private HttpURLConnection connection;
    private OutputStream body;
    private boolean closed;

    Upload(Path path) {
      this.path = path;
    }

    private OutputStream body() throws IOException {
      if (closed) {
        throw new IOException("Stream closed: " + path);
      }
      if (body == null) {
        connection = send("POST", url("APPEND", path));
        body = new BufferedOutputStream(connection.getOutputStream(), BUFFER);
        unclosed.add(this);
      }
      return body;
    }

    @Override
    public synchronized void write(int value) throws IOException {
      body().write(value);
    }

    @Override
    public synchronized void write(byte[] buffer, int offset, int length) throws IOException {
      body().write(buffer, offset, length);
    }

    @Override
    public synchronized void hflush() throws IOException {
      if (body != null) {
        OutputStream written = body;
        body = null;
        unclosed.remove(this);
        written.close();
        finish(connection);
      }
    }

    @Override
    public void hsync() throws IOException {
      hflush();
    }

    @Override
    public synchronized void close() throws IOException {
      closed = true;
      hflush();
    }
  }

  private FileStatus status(Path asked, Map<?, ?> fields) {
    String name = (String) fields.get("pathSuffix");
    Path path = makeQualified(name.isEmpty() ? asked : new Path(asked, new Path(null, null, name)));
    return new FileStatus(number(fields, "length"), "DIRECTORY".equals(fields.get("type")),
        (int) number(fields, "replication"), number(fields, "blockSize"),
        number(fields, "modificationTime"), number(fields, "accessTime"),
        new FsPermission(Short.parseShort((String) fields.get("permission"), 8)),
        (String) fields.get("owner"), (String) fields.get("group"), path);
  }

  private static BlockLocation location(Map<?, ?> fields) {
    String[] hosts = ((List<?>) fields.get("hosts")).toArray(new String[0]);
    return new BlockLocation(hosts, hosts, number(fields, "offset"), number(fields, "length"));
  }

  private String masked(FsPermission permission) {
    return Integer.toOctalString(permission.applyUMask(FsPermission.getUMask(getConf())).toShort());
  }

  private String absolute(Path path) {
    return makeQualified(path).toUri().getPath();
  }

  private boolean succeeds(String method, String operation, Path path, Object... query) throws IOException {
    return (Boolean) call(method, operation, path, query).get("boolean");
  }

  private Map<?, ?> call(String method, String operation, Path path, Object... query) throws IOException {
    return json(checked(request(method, url(operation, path, query))).getInputStream());
  }

  /** `query` holds names and values in turn; a null value is left out. */
  private String url(String operation, Path path, Object... query) {
    StringBuilder url = new StringBuilder(server).append("/webhdfs/v1");
    url.append(quote(absolute(path)).replace("%2F", "/")).append("?op=").append(operation);
    url.append("&user.name=").append(quote(user));
    if (token != null) {
      url.append("&delegation=").append(quote(token));
    }
    for (int index = 0; index < query.length; index += 2) {
      if (query[index + 1] != null) {
        url.append('&').append(query[index]).append('=').append(quote(query[index + 1].toString()));
      }
    }
    return url.toString();
  }

  /** Where a file's bytes go or come from. The store's endpoint need not be asked: it is its own datanode. */
  private String located(String method, String url) throws IOException {
    if (isStore) {
      return url + "&data=true";
    }
    HttpURLConnection answer = request(method, url);
    finish(answer);
    String location = answer.getHeaderField("Location");
    if (location == null) {
      throw new IOException(server + " named no datanode");
    }
    return location;
  }

  private HttpURLConnection send(String method, String url) throws IOException {
    HttpURLConnection connection = request(method, located(method, url));
    connection.setRequestProperty("Content-Type", "application/octet-stream");
    connection.setChunkedStreamingMode(BUFFER);
    connection.setDoOutput(true);
    connection.getOutputStream();
    return connection;
  }

  private HttpURLConnection request(String method, String url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(20_000);
    if (tls != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(tls);
    }
    return connection;
  }

  private static SSLSocketFactory trusting(String pemFile) throws IOException {
    try (InputStream pem = new FileInputStream(pemFile)) {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        trusted.setCertificateEntry(String.valueOf(trusted.size()), each);
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException error) {
      throw new IOException("minihadoop.web.ca.file is " + pemFile + ", which is unusable", error);
    }
  }

  private void finish(HttpURLConnection connection) throws IOException {
    checked(connection).getInputStream().close();
  }

  /** Throw the exception that the server names, if it names one. */
  private HttpURLConnection checked(HttpURLConnection connection) throws IOException {
    if (connection.getResponseCode() < 400) {
      return connection;
    }
    if (connection.getErrorStream() == null || !String.valueOf(connection.getContentType()).contains("json")) {
      throw new IOException(server + " answered " + connection.getHeaderField(0));
    }
    Map<?, ?> error = field(json(connection.getErrorStream()), "RemoteException");
    throw new RemoteException((String) error.get("javaClassName"), (String) error.get("message"))
        .unwrapRemoteException();
  }

  private static Map<?, ?> json(InputStream body) throws IOException {
    try (body) {
      byte[] text = body.readAllBytes();
      return text.length == 0 ? Map.of() : JsonSerialization.mapReader().readValue(text);
    }
  }

  private static Map<?, ?> field(Map<?, ?> fields, String name) {
    return (Map<?, ?>) fields.get(name);
  }

  private static long number(Map<?, ?> fields, String name) {
    return ((Number) fields.get(name)).longValue();
  }

  private static String quote(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }
}
