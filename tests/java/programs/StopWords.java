import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.util.GenericOptionsParser;

/** A word count without the words of stop.txt, which it caches as `skip`, and of the files of -files. */
public class StopWords extends Mapper<Object, Text, Text, IntWritable> {
  private final Set<String> skipped = new HashSet<>();

  public void setup(Context context) throws IOException {
    for (URI file : context.getCacheFiles()) {
      String name = file.getFragment() != null ? file.getFragment() : Paths.get(file.getPath()).getFileName() + "";
      if (!name.endsWith(".jar")) {
        skipped.addAll(Files.readAllLines(Paths.get(name)));
      }
    }
  }

  public void map(Object offset, Text line, Context context) throws IOException, InterruptedException {
    for (String word : line.toString().split(" ")) {
      if (!skipped.contains(word)) {
        context.write(new Text(word), new IntWritable(1));
      }
    }
  }

  public static void main(String[] given) throws Exception {
    Configuration conf = new Configuration();
    String[] args = new GenericOptionsParser(conf, given).getRemainingArgs();
    Job job = WordCount.job(conf, args[0], args[1]);
    job.setMapperClass(StopWords.class);
    job.addCacheFile(new URI("stop.txt#skip"));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
